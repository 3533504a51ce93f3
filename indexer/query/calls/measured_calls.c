#include "query/calls/measured_calls.h"

#include "query/measured/imports.h"

#include <stdlib.h>

/* `hits` are all those of the site's file, which is loaded. */
static void measure(struct measured_call *call, struct source *source, const GArray *hits)
{
    struct hit key = {.offset = call->site->offset};
    const struct hit *hit =
        hits->len ? bsearch(&key, hits->data, hits->len, sizeof key, hit_compare_offsets) : NULL;
    if (!hit)
        return;
    call->covered = source_hit_covered(source, hit);
    call->share = source_edge_share(source, hit);
    call->rank = source_hottest_rank(source, hit, 1);
}

GArray *calls_measure(struct query *query, const struct call_graph *graph, GError **error)
{
    const GArray *imports = query_imports(query, error);
    if (!imports)
        return NULL;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct measured_call));
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct source *source = source_new();
    const struct indexed_file *loaded = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < graph->sites.count; i++) {
        struct measured_call call = {.site = &graph->sites.items[i], .covered = COVERED_UNKNOWN};
        if (imports->len && loaded != call.site->file) {
            loaded = call.site->file;
            ok = source_load(source, query, loaded, error);
            source_hits(source, hits);
        }
        measure(&call, source, hits);
        g_array_append_val(calls, call);
        ok = ok && (!loaded || source_check(source, error));
    }
    source_free(source);
    return ok ? g_steal_pointer(&calls) : NULL;
}
