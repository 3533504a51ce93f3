/* Whole lookups, for callers that need every hit and no order of their own. */
#include "query/lookup.h"
#include "query/measured/measures.h"

bool lookup_visit(struct lookup *lookup, struct query *query, lookup_visitor *visit, void *data,
                  GError **error)
{
    const GArray *files = lookup_files(lookup);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct source *source = source_new();
    bool ok = true;
    for (guint i = 0; ok && i < files->len; i++) {
        const struct indexed_file *file = &g_array_index(files, struct indexed_file, i);
        ok = source_load(source, query, file, error);
        lookup_hits(lookup, source, hits);
        ok = ok && (hits->len == 0 || visit(source, file, hits, data, error)) &&
             source_check(source, error);
    }
    source_free(source);
    return ok;
}

bool lookup_each(struct query *query, const struct lookup_request *request, lookup_visitor *visit,
                 void *data, GError **error)
{
    struct lookup *lookup = lookup_new(query, request, error);
    bool ok = lookup && lookup_visit(lookup, query, visit, data, error);
    lookup_free(lookup);
    return ok;
}

struct ranked_file {
    struct heat_rank rank;
    const struct indexed_file *file;
};

static int compare_ranked(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct ranked_file *)a)->rank,
                             &((const struct ranked_file *)b)->rank);
}

GArray *lookup_files_by_heat(struct lookup *lookup, struct query *query, unsigned states,
                             GError **error)
{
    const GArray *files = lookup_files(lookup);
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(struct ranked_file));
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct source *source = source_new();
    bool ok = true;
    for (guint i = 0; ok && i < files->len; i++) {
        struct ranked_file item = {.file = &g_array_index(files, struct indexed_file, i)};
        ok = source_load(source, query, item.file, error);
        lookup_hits(lookup, source, hits);
        source_keep_covered(source, hits, states);
        item.rank = source_hottest_rank(source, (const struct hit *)hits->data, hits->len);
        g_array_append_val(ranked, item);
        ok = ok && source_check(source, error);
    }
    source_free(source);
    if (!ok)
        return NULL;
    g_array_sort(ranked, compare_ranked);
    GArray *sorted = g_array_new(FALSE, FALSE, sizeof(struct indexed_file));
    for (guint i = 0; i < ranked->len; i++)
        g_array_append_vals(sorted, g_array_index(ranked, struct ranked_file, i).file, 1);
    return sorted;
}

struct escapes {
    unsigned listed; /* of enum access */
    size_t count;
};

static bool count_escapes(struct source *source G_GNUC_UNUSED,
                          const struct indexed_file *file G_GNUC_UNUSED, const GArray *hits,
                          void *data, GError **error G_GNUC_UNUSED)
{
    struct escapes *escapes = data;
    for (guint i = 0; i < hits->len; i++)
        escapes->count += !(g_array_index(hits, struct hit, i).access & escapes->listed);
    return true;
}

bool lookup_count_escapes(struct query *query, const struct lookup_request *request, size_t *count,
                          GError **error)
{
    struct escapes escapes = {request->access, 0};
    struct lookup_request addresses = *request;
    addresses.access = ACCESS_ADDRESS;
    bool ok = (request->access & (ACCESS_WRITE | ACCESS_ADDRESS)) != ACCESS_WRITE ||
              lookup_each(query, &addresses, count_escapes, &escapes, error);
    *count = escapes.count;
    return ok;
}
