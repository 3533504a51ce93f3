/* Whole lookups, for callers that need every hit and no order of their own. */
#include "query/lookup.h"

bool lookup_each(struct query *query, const struct lookup_request *request, lookup_visitor *visit,
                 void *data, GError **error)
{
    struct lookup *lookup = lookup_new(query, request, error);
    if (!lookup)
        return false;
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
    lookup_free(lookup);
    return ok;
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
