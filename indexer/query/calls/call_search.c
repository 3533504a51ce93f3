#include "query/calls/call_search.h"

#include "query/entities.h"
#include "query/source_parts.h"

char *call_key(const char *name, uint64_t entity, const char *home)
{
    return entity ? g_strdup_printf("#" ENTITY_ID_FORMAT, entity)
                  : g_strconcat(name, "\n", home, NULL);
}

size_t call_node_for(struct call_search *search, struct call_node node)
{
    struct call_graph *graph = search->graph;
    char *key = call_key(node.name, node.entity, node.is_vague ? "\n" : node.home);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(search->numbers, key));
    if (!number) {
        node.depth = graph->nodes.items[search->from].depth + 1;
        node.name = g_string_chunk_insert(graph->strings, node.name);
        node.home = node.home ? g_string_chunk_insert_const(graph->strings, node.home) : NULL;
        *vector_push(&graph->nodes) = node;
        number = graph->nodes.count;
    }
    g_hash_table_insert(search->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

size_t call_node_for_namesake(struct call_search *search, const struct namesake *function)
{
    return call_node_for(search, (struct call_node){(char *)function->name, .home = function->home,
                                                    .is_macro = function->is_macro});
}

void call_enqueue(struct call_search *search, size_t node)
{
    struct call_node *nodes = search->graph->nodes.items;
    if (!g_hash_table_add(search->queued, GSIZE_TO_POINTER(node)))
        return;
    *vector_push(&search->queue) = (uint32_t)node;
    nodes[node].depth = node ? nodes[search->from].depth + 1 : 0;
}

void call_add_site(struct call_search *search, struct source *source,
                   const struct indexed_file *file, const struct hit *hit, size_t found,
                   unsigned one_of)
{
    struct call_graph *graph = search->graph;
    struct indexed_file *kept = g_hash_table_lookup(graph->files, file->path);
    if (!kept) {
        kept = g_memdup2(file, sizeof *file);
        kept->path = g_string_chunk_insert(graph->strings, file->path);
        g_hash_table_insert(graph->files, kept->path, kept);
    }
    *vector_push(&graph->sites) = (struct call_site){
        .file = kept,
        .offset = hit->offset,
        .line = source_line_at(source, hit->offset).number,
        .name = g_string_chunk_insert_len(graph->strings, hit->name.data, (gssize)hit->name.length),
        .from = search->from,
        .found = found,
        .is_precise = hit->entity != NULL,
        .is_override = search->is_override,
        .one_of = one_of,
    };
    if (!graph->nodes.items[found].is_vague && !one_of)
        call_enqueue(search, found);
}

bool call_is_ruled_out(struct call_search *search, struct source *source, const struct hit *hit)
{
    const struct target *target = search->graph->target;
    return target && (target_excludes_file(target, source->path->str) ||
                      target_excludes_arm(target, source, hit->offset));
}

unsigned call_site_access(const struct call_search *search)
{
    return search->request->access ? search->request->access : ACCESS_CALL;
}

bool call_visit_files(struct call_search *search, struct lookup_request request,
                      lookup_visitor *visit, GError **error)
{
    request.assumed = NULL;
    request.only_written = true;
    struct lookup *lookup = lookup_new(search->query, &request, error);
    struct target *target = search->graph->target;
    bool ok = lookup && (!target || target_survey(target, lookup_files(lookup), error)) &&
              lookup_visit(lookup, search->query, visit, search, error);
    lookup_free(lookup);
    return ok;
}
