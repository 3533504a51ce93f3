/* Answers a prefilter from the postings of trigrams. */
#include "query/text/prefilter.h"
#include "store/trigrams.h"

enum {
    TRIGRAM = 3,
    MAX_LISTS = 512,    /* any more are taken to rule nothing out */
    MAX_IDLE_LISTS = 5, /* after so many in a row that rule nothing out, longer ones hardly will */
};

struct trigram {
    char text[TRIGRAM + 1];
    size_t size; /* of its list in the first segment that asked, which stands for the others */
    struct trigram_list *list; /* in the present segment; NULL until it is needed */
};

struct trigram_search {
    struct store *store;
    int64_t segment;
    GHashTable *trigrams; /* by text: alternatives share most of theirs */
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

static struct trigram_list *list_of(struct trigram_search *finder, struct trigram *trigram)
{
    if (!trigram->list)
        trigram->list = trigram_list_open(finder->store, finder->segment, trigram->text);
    return trigram->list;
}

static struct trigram *trigram_at(struct trigram_search *finder, const char *text)
{
    g_autofree char *key = g_ascii_strdown(text, TRIGRAM);
    struct trigram *trigram = g_hash_table_lookup(finder->trigrams, key);
    if (!trigram && g_hash_table_size(finder->trigrams) < MAX_LISTS) {
        trigram = g_new0(struct trigram, 1);
        memcpy(trigram->text, key, TRIGRAM);
        trigram->size = trigram_list_size(list_of(finder, trigram));
        g_hash_table_insert(finder->trigrams, trigram->text, trigram);
    }
    return trigram;
}

static int compare_sizes(const void *left, const void *right)
{
    size_t a = (*(struct trigram *const *)left)->size;
    size_t b = (*(struct trigram *const *)right)->size;
    return (a > b) - (a < b);
}

static bool set_is_empty(const struct set *set)
{
    return !set->is_all && set->ids.count == 0;
}

static void narrow_by_string(struct trigram_search *finder, const char *string, struct set *set)
{
    g_autoptr(GPtrArray) trigrams = g_ptr_array_new();
    for (size_t at = 0, length = strlen(string); at + TRIGRAM <= length; at++) {
        struct trigram *trigram = trigram_at(finder, string + at);
        if (trigram && !g_ptr_array_find(trigrams, trigram, NULL))
            g_ptr_array_add(trigrams, trigram);
    }
    g_ptr_array_sort(trigrams, compare_sizes);
    for (guint i = 0, idle = 0; i < trigrams->len && idle < MAX_IDLE_LISTS && !set_is_empty(set);
         i++) {
        size_t before = set->is_all ? SIZE_MAX : set->ids.count;
        struct trigram_list *list = list_of(finder, trigrams->pdata[i]);
        if (set->is_all)
            trigram_list_read(list, &set->ids);
        else
            trigram_list_narrow(list, &set->ids);
        set->is_all = false;
        idle = set->ids.count == before ? idle + 1 : 0;
    }
    if (!set->is_all && !finder->error)
        store_narrow_by_case(finder->store, finder->segment, slice_of(string), &set->ids,
                             &finder->error);
}

/* Leaves in `set` what may meet the prefilter. */
static void narrow(struct trigram_search *finder, const struct prefilter *prefilter,
                   struct set *set)
{
    if (set_is_empty(set))
        return;
    if (prefilter->type == PREFILTER_STRING) {
        narrow_by_string(finder, prefilter->string, set);
        return;
    }
    if (prefilter->type == PREFILTER_ALL) {
        for (guint i = 0; i < prefilter->parts->len; i++)
            narrow(finder, prefilter->parts->pdata[i], set);
        return;
    }
    struct set any = {0};
    for (guint i = 0; !any.is_all && i < prefilter->parts->len; i++) {
        struct set part = set_copy(set);
        narrow(finder, prefilter->parts->pdata[i], &part);
        set_add(&any, &part);
        vector_release(&part.ids);
    }
    vector_release(&set->ids);
    *set = any;
}

static void search_segment(struct trigram_search *finder, const struct prefilter *prefilter,
                           struct set *found)
{
    struct set set = {.is_all = true};
    narrow(finder, prefilter, &set);
    set_add(found, &set);
    vector_release(&set.ids);

    GHashTableIter each;
    g_hash_table_iter_init(&each, finder->trigrams);
    for (struct trigram *trigram; g_hash_table_iter_next(&each, NULL, (void **)&trigram);)
        if (trigram->list)
            trigram_list_close(g_steal_pointer(&trigram->list),
                               finder->error ? NULL : &finder->error);
}

bool prefilter_find_contents(const struct prefilter *prefilter, struct snapshot *snapshot,
                             id_vector **contents, GError **error)
{
    g_autoptr(GHashTable) trigrams = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct trigram_search finder = {.store = snapshot_store(snapshot), .trigrams = trigrams};
    struct set set = {.is_all = !prefilter};
    id_vector segments = {0};
    store_segments(snapshot_store(snapshot), &segments, &finder.error);
    for (size_t i = 0; i < segments.count && !set.is_all && !finder.error; i++) {
        finder.segment = segments.items[i];
        search_segment(&finder, prefilter, &set);
    }
    vector_release(&segments);
    *contents = set.is_all || finder.error ? NULL : g_memdup2(&set.ids, sizeof set.ids);
    if (!*contents)
        vector_release(&set.ids);
    if (finder.error)
        g_propagate_error(error, finder.error);
    return !finder.error;
}
