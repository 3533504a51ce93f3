#include "query/symbols/lookup_order.h"

#include "measure/measures.h"

struct ranked_file {
    struct heat_rank rank;
    const struct indexed_file *file;
};
DEFINE_VECTOR(ranked_file_vector, struct ranked_file)

static int compare_ranked(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct ranked_file *)a)->rank,
                             &((const struct ranked_file *)b)->rank);
}

file_vector *lookup_files_by_heat(struct lookup *lookup, struct snapshot *snapshot, unsigned states,
                                  GError **error)
{
    const file_vector *files = lookup_files(lookup);
    g_autoptr(ranked_file_vector) ranked = ranked_file_vector_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        struct ranked_file item = {.file = &files->items[i]};
        ok = source_load(source, snapshot, item.file, error);
        lookup_hits(lookup, source, hits);
        source_keep_covered(source, hits, states);
        item.rank = source_hottest_rank(source, hits->items, hits->count);
        *vector_push(ranked) = item;
        ok = ok && source_check(source, error);
    }
    if (!ok)
        return NULL;
    vector_sort(ranked, compare_ranked);
    file_vector *sorted = file_vector_new();
    for (size_t i = 0; i < ranked->count; i++)
        *vector_push(sorted) = *ranked->items[i].file;
    return sorted;
}

struct escapes {
    unsigned listed; /* of enum access */
    size_t count;
};

static bool count_escapes(struct source *source G_GNUC_UNUSED,
                          const struct indexed_file *file G_GNUC_UNUSED, const hit_vector *hits,
                          void *data, GError **error G_GNUC_UNUSED)
{
    struct escapes *escapes = data;
    for (size_t i = 0; i < hits->count; i++)
        escapes->count += !(hits->items[i].access & escapes->listed);
    return true;
}

bool lookup_count_escapes(struct snapshot *snapshot, const struct lookup_request *request,
                          size_t *count, GError **error)
{
    struct escapes escapes = {request->access, 0};
    struct lookup_request addresses = *request;
    addresses.access = ACCESS_ADDRESS;
    bool ok = (request->access & (ACCESS_WRITE | ACCESS_ADDRESS)) != ACCESS_WRITE ||
              lookup_each(snapshot, &addresses, count_escapes, &escapes, error);
    *count = escapes.count;
    return ok;
}
