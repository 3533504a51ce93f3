#include "query/calls/measured_calls.h"

#include "measure/imports.h"

#include <stdlib.h>

/* `hits` are all those of the site's file, which is loaded. */
static void measure(struct measured_call *call, struct source *source, const hit_vector *hits)
{
    struct hit key = {.offset = call->site->offset};
    const struct hit *hit =
        hits->count ? bsearch(&key, hits->items, hits->count, sizeof key, hit_compare_offsets)
                    : NULL;
    if (!hit)
        return;
    call->covered = source_hit_covered(source, hit);
    call->share = source_edge_share(source, hit);
    call->rank = source_hottest_rank(source, hit, 1);
}

measured_call_vector *calls_measure(struct snapshot *snapshot, const struct call_graph *graph,
                                    GError **error)
{
    const import_vector *imports = measure_imports(snapshot, error);
    if (!imports)
        return NULL;
    g_autoptr(measured_call_vector) calls = measured_call_vector_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    g_autoptr(Source) source = source_new();
    const struct indexed_file *loaded = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < graph->sites.count; i++) {
        struct measured_call call = {.site = &graph->sites.items[i], .covered = COVERED_UNKNOWN};
        if (imports->count && loaded != call.site->file) {
            loaded = call.site->file;
            ok = source_load(source, snapshot, loaded, error);
            source_hits(source, hits);
        }
        measure(&call, source, hits);
        *vector_push(calls) = call;
        ok = ok && (!loaded || source_check(source, error));
    }
    return ok ? g_steal_pointer(&calls) : NULL;
}
