/* The names that the functions of a call graph use. */
#include "query/calls/call_search.h"
#include "util/order.h"

struct gathering {
    struct call_graph *graph;
    const struct call_node *node;
    GPtrArray *patterns; /* GPatternSpec */
    GPtrArray *names;    /* interned */
    hit_vector *hits;
};

static void consider(struct gathering *gathering, struct slice name)
{
    g_autofree char *text = slice_dup(name);
    for (guint i = 0; i < gathering->patterns->len; i++)
        if (g_pattern_spec_match_string(gathering->patterns->pdata[i], text))
            g_ptr_array_add(gathering->names,
                            g_string_chunk_insert_const(gathering->graph->strings, text));
}

static bool gather_in(struct source *source, const struct indexed_file *file,
                      const hit_vector *definitions, void *data, GError **error G_GNUC_UNUSED)
{
    struct gathering *gathering = data;
    hit_vector *hits = gathering->hits;
    hits->count = 0;
    for (guint i = 0, next = 0; i < definitions->count; i++) {
        const struct hit *definition = &definitions->items[i];
        struct extent body = source_extent_of(source, definition);
        if ((body.kind != KIND_FUNCTION && body.kind != KIND_MACRO) ||
            !call_node_has(gathering->node, definition))
            continue;
        if (hits->count == 0)
            source_hits(source, hits);
        for (; next < hits->count && hits->items[next].offset < body.end; next++) {
            const struct hit *hit = &hits->items[next];
            const struct target *target = gathering->graph->target;
            if (hit->offset >= body.start && hit->role == ROLE_REF && !hit->heads_function &&
                !(target && (target_excludes_file(target, file->path) ||
                             target_excludes_arm(target, source, hit->offset))))
                consider(gathering, hit->name);
        }
    }
    return true;
}

static bool gather(struct snapshot *snapshot, struct gathering *gathering, struct call_node *node,
                   GError **error)
{
    struct call_graph *graph = gathering->graph;
    GPtrArray *names = gathering->names;
    struct lookup_request request = call_node_request(node);
    request.roles = BIT(ROLE_DEF);
    request.only_written = true;
    gathering->node = node;
    g_ptr_array_set_size(names, 0);
    g_autoptr(Lookup) lookup = lookup_new(snapshot, &request, error);
    bool ok = lookup &&
              (!graph->target || target_survey(graph->target, lookup_files(lookup), error)) &&
              lookup_visit(lookup, snapshot, gather_in, gathering, error);
    g_ptr_array_sort(names, compare_strings);
    node->first_use = graph->uses.count;
    for (guint i = 0; i < names->len; i++)
        if (i == 0 || names->pdata[i] != names->pdata[i - 1])
            *vector_push(&graph->uses) = names->pdata[i];
    node->use_count = graph->uses.count - node->first_use;
    return ok;
}

bool calls_find_uses(struct snapshot *snapshot, struct call_graph *graph,
                     const char *const *patterns, GError **error)
{
    g_autoptr(GPtrArray) specs =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (; *patterns; patterns++)
        g_ptr_array_add(specs, g_pattern_spec_new(*patterns));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    struct gathering gathering = {graph, NULL, specs, names, hits};
    bool ok = true;
    for (size_t i = 0; ok && i < graph->nodes.count; i++) {
        struct call_node *node = &graph->nodes.items[i];
        if (i >= CALLS_USES_MAX) {
            graph->cut += node->state != CALL_CUT;
            node->state = CALL_CUT;
        } else if (*node->name && !node->is_vague) {
            ok = gather(snapshot, &gathering, node, error);
        }
    }
    return ok;
}
