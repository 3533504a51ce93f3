/* Answers a need from the postings of trigrams. */
#include "query/need.h"
#include "query/session.h"
#include "store/trigrams.h"

enum {
    TRIGRAM = 3,
    MAX_LISTS = 512,    /* any more are taken to rule nothing out */
    MAX_IDLE_LISTS = 5, /* after so many in a row that rule nothing out, longer ones hardly will */
};

struct finder {
    struct store *store;
    GHashTable *lists; /* struct trigram_list, by trigram: alternatives share most of theirs */
    GError *error;
};

/* Contents. */
struct set {
    bool is_all;
    id_vector ids; /* rising */
};

static struct set set_copy(const struct set *set)
{
    size_t count = set->ids.count;
    return (struct set){set->is_all,
                        {g_memdup2(set->ids.items, count * sizeof(int64_t)), count, count}};
}

static void set_add(struct set *set, const struct set *more)
{
    const id_vector *a = &set->ids, *b = &more->ids;
    id_vector both = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int64_t left = i < a->count ? a->items[i] : INT64_MAX;
        int64_t right = j < b->count ? b->items[j] : INT64_MAX;
        *vector_push(&both) = MIN(left, right);
        i += i < a->count && left <= right;
        j += j < b->count && right <= left;
    }
    vector_release(&set->ids);
    *set = (struct set){set->is_all || more->is_all, both};
}

static struct trigram_list *list_of(struct finder *finder, const char *trigram)
{
    g_autofree char *key = g_ascii_strdown(trigram, TRIGRAM);
    struct trigram_list *list = g_hash_table_lookup(finder->lists, key);
    if (!list && g_hash_table_size(finder->lists) < MAX_LISTS) {
        list = trigram_list_open(finder->store, trigram);
        g_hash_table_insert(finder->lists, g_steal_pointer(&key), list);
    }
    return list;
}

static int compare_sizes(const void *left, const void *right)
{
    size_t a = trigram_list_size(*(struct trigram_list *const *)left);
    size_t b = trigram_list_size(*(struct trigram_list *const *)right);
    return (a > b) - (a < b);
}

static void narrow_by_string(struct finder *finder, const char *string, struct set *set)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (size_t at = 0, length = strlen(string); at + TRIGRAM <= length; at++) {
        struct trigram_list *list = list_of(finder, string + at);
        if (list && !g_ptr_array_find(lists, list, NULL))
            g_ptr_array_add(lists, list);
    }
    g_ptr_array_sort(lists, compare_sizes);
    for (guint i = 0, idle = 0; i < lists->len && idle < MAX_IDLE_LISTS; i++) {
        size_t before = set->is_all ? SIZE_MAX : set->ids.count;
        if (set->is_all)
            trigram_list_read(lists->pdata[i], &set->ids);
        else
            trigram_list_narrow(lists->pdata[i], &set->ids);
        set->is_all = false;
        idle = set->ids.count == before ? idle + 1 : 0;
    }
    if (!set->is_all && !finder->error)
        store_narrow_by_case(finder->store, slice_of(string), &set->ids, &finder->error);
}

/* Leaves in `set` what may meet the need. */
static void narrow(struct finder *finder, const struct need *need, struct set *set)
{
    if (!set->is_all && set->ids.count == 0)
        return;
    if (need->type == NEED_STRING) {
        narrow_by_string(finder, need->string, set);
        return;
    }
    if (need->type == NEED_ALL) {
        for (guint i = 0; i < need->parts->len; i++)
            narrow(finder, need->parts->pdata[i], set);
        return;
    }
    struct set any = {0};
    for (guint i = 0; !any.is_all && i < need->parts->len; i++) {
        struct set part = set_copy(set);
        narrow(finder, need->parts->pdata[i], &part);
        set_add(&any, &part);
        vector_release(&part.ids);
    }
    vector_release(&set->ids);
    *set = any;
}

bool need_find_contents(const struct need *need, struct query *query, GArray **contents,
                        GError **error)
{
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct finder finder = {.store = query->store, .lists = lists};
    struct set set = {.is_all = true};
    if (need)
        narrow(&finder, need, &set);

    GHashTableIter each;
    g_hash_table_iter_init(&each, lists);
    for (void *list; g_hash_table_iter_next(&each, NULL, &list);)
        trigram_list_close(list, finder.error ? NULL : &finder.error);
    *contents = set.is_all || finder.error
                    ? NULL
                    : g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int64_t)), set.ids.items,
                                          (guint)set.ids.count);
    vector_release(&set.ids);
    if (finder.error)
        g_propagate_error(error, finder.error);
    return !finder.error;
}
