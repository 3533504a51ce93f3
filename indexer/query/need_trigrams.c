/* Answers a need from the postings of trigrams. A set of contents is a GArray of rising ids, or
 * NULL for all. */
#include "query/need.h"
#include "query/session.h"
#include "store/trigrams.h"

enum {
    TRIGRAM = 3,
    MAX_LISTS_READ = 512, /* any more are taken to rule nothing out */
    FEW_CONTENTS = 2,     /* reading these costs less than narrowing them further */
};

struct finder {
    struct store *store;
    GHashTable *lists; /* sets, by trigram: alternatives share most of theirs */
    GError *error;
};

static GArray *set_new(guint room)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(int64_t), room);
}

static GArray *set_ref(GArray *set)
{
    return set ? g_array_ref(set) : NULL;
}

static void set_unref(void *set)
{
    if (set)
        g_array_unref(set);
}

/* A new set of what both hold, or what either does. Neither is NULL. */
static GArray *merge(const GArray *left, const GArray *right, enum need_type type)
{
    bool is_union = type == NEED_ANY;
    GArray *merged = set_new(is_union ? left->len + right->len : MIN(left->len, right->len));
    const int64_t *a = (const int64_t *)left->data;
    const int64_t *b = (const int64_t *)right->data;
    int64_t *out = (int64_t *)merged->data;
    guint i = 0, j = 0, count = 0;
    while (i < left->len && j < right->len) {
        int64_t least = MIN(a[i], b[j]);
        out[count] = least;
        count += is_union || a[i] == b[j];
        i += a[i] == least;
        j += b[j] == least;
    }
    g_array_set_size(merged, count);
    if (is_union && i < left->len)
        g_array_append_vals(merged, a + i, left->len - i);
    if (is_union && j < right->len)
        g_array_append_vals(merged, b + j, right->len - j);
    return merged;
}

/* Borrowed. */
static GArray *contents_with(struct finder *finder, const char *trigram)
{
    g_autofree char *key = g_strndup(trigram, TRIGRAM);
    GArray *set = g_hash_table_lookup(finder->lists, key);
    if (set || finder->error || g_hash_table_size(finder->lists) == MAX_LISTS_READ)
        return set;
    id_vector ids = {0};
    store_trigram_contents(finder->store, trigram, &ids, &finder->error);
    set = g_array_append_vals(set_new((guint)ids.count), ids.items, (guint)ids.count);
    vector_release(&ids);
    g_hash_table_insert(finder->lists, g_steal_pointer(&key), set);
    return set;
}

static bool is_few(const GArray *set)
{
    return set && set->len <= FEW_CONTENTS;
}

/* These take over `within`, and give the part of it that may meet the need. */

static GArray *narrow_by_string(struct finder *finder, const char *string, GArray *within)
{
    size_t length = strlen(string);
    /* Trigrams that do not overlap say the most, so they go first. */
    for (size_t phase = 0; phase < TRIGRAM; phase++) {
        for (size_t at = phase; at + TRIGRAM <= length && !is_few(within); at += TRIGRAM) {
            GArray *set = contents_with(finder, string + at);
            if (!set)
                continue;
            g_autoptr(GArray) before = within;
            within = before ? merge(before, set, NEED_ALL) : g_array_ref(set);
        }
    }
    return within;
}

static GArray *narrow(struct finder *finder, const struct need *need, GArray *within)
{
    if (need->type == NEED_STRING)
        return narrow_by_string(finder, need->string, within);
    if (need->type == NEED_ALL) {
        for (guint i = 0; i < need->parts->len; i++)
            within = narrow(finder, need->parts->pdata[i], within);
        return within;
    }
    GArray *any = set_new(0);
    for (guint i = 0; any && i < need->parts->len; i++) {
        g_autoptr(GArray) part = narrow(finder, need->parts->pdata[i], set_ref(within));
        g_autoptr(GArray) before = any;
        any = part ? merge(before, part, NEED_ANY) : NULL;
    }
    set_unref(within);
    return any;
}

bool need_find_contents(const struct need *need, struct query *query, GArray **contents,
                        GError **error)
{
    struct finder finder = {.store = query->store,
                            .lists =
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, set_unref)};
    *contents = need ? narrow(&finder, need, NULL) : NULL;
    g_hash_table_unref(finder.lists);
    if (!finder.error)
        return true;
    g_clear_pointer(contents, g_array_unref);
    g_propagate_error(error, finder.error);
    return false;
}
