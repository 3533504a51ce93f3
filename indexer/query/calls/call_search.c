#include "query/calls/call_search.h"

#include "facts/typed_name.h"

enum { LOOKUP_COST = 4 }; /* in files */

char *call_key(struct call_node node)
{
    return node.entity || node.symbol
               ? g_strdup_printf("#" ENTITY_ID_FORMAT, node.entity ? node.entity : node.symbol)
               : g_strdup(node.name);
}

struct call_node call_node_of(struct symbol symbol)
{
    struct typed_name typed = typed_name_parse(symbol.qualified_name);
    bool is_constructor =
        qualifier_ends_with(slice_of(typed.qualifier), slice_of(symbol.name), false);
    typed_name_release(&typed);
    return (struct call_node){(char *)symbol.qualified_name, .symbol = symbol.id,
                              .at = {symbol.path, .offset = symbol.offset},
                              .is_macro = symbol.kind == KIND_MACRO,
                              .is_constructor = is_constructor};
}

struct lookup_request call_node_request(const struct call_node *node)
{
    return (struct lookup_request){
        .name = node->at.path ? NULL : node->name, .at = node->at, .entity = node->entity};
}

size_t call_node_for(struct call_search *search, struct call_node node)
{
    struct call_graph *graph = search->graph;
    char *key = call_key(node);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(search->numbers, key));
    if (!number) {
        node.depth = graph->nodes.items[search->from].depth + 1;
        node.name = g_string_chunk_insert(graph->strings, node.name);
        node.at.path =
            node.at.path ? g_string_chunk_insert_const(graph->strings, node.at.path) : NULL;
        *vector_push(&graph->nodes) = node;
        number = graph->nodes.count;
    }
    g_hash_table_insert(search->numbers, key, GSIZE_TO_POINTER(number));
    return number - 1;
}

void call_enqueue(struct call_search *search, size_t node)
{
    struct call_node *nodes = search->graph->nodes.items;
    if (!g_hash_table_add(search->queued, GSIZE_TO_POINTER(node)))
        return;
    *vector_push(&search->queue) = (uint32_t)node;
    nodes[node].depth = node ? nodes[search->from].depth + 1 : 0;
}

struct call_site call_site_at(struct call_search *search, struct source *source,
                              const struct hit *hit)
{
    struct call_graph *graph = search->graph;
    struct indexed_file *kept = g_hash_table_lookup(graph->files, source_file(source)->path);
    if (!kept) {
        kept = g_memdup2(source_file(source), sizeof *kept);

        g_hash_table_insert(graph->files, (char *)kept->path, kept);
    }
    return (struct call_site){
        .file = kept,
        .offset = hit->offset,
        .line = source_line_at(source, hit->offset).number,
        .name = intern_slice(graph->strings, hit->name),
        .length = hit->length,
        .from = search->from,
        .is_precise = hit->entity != NULL,
        .is_unsure = hit->is_unsure,
    };
}

struct call_site call_site_of_deletion(struct call_search *search, struct source *source,
                                       const struct deletion *deletion)
{
    const char *name =
        deletion->via ? qualified_last_part(deletion->via) : deletion->destructor.name;
    struct call_site site = call_site_at(
        search, source,
        &(struct hit){slice_of(name), .offset = deletion->offset, .length = deletion->length});
    site.via = pointers_keep_text(search->graph->pointers, deletion->via);
    site.is_override = site.via != NULL;
    return site;
}

void call_add_site(struct call_search *search, struct call_site site, size_t found)
{
    site.found = found;
    site.is_leaf |= site.one_of || search->graph->nodes.items[found].is_vague;
    *vector_push(&search->graph->sites) = site;
    if (!site.is_leaf)
        call_enqueue(search, found);
}

bool call_is_ruled_out(struct call_search *search, struct source *source, const struct hit *hit)
{
    const struct target *target = search->graph->target;
    return target && (target_excludes_file(target, source_file(source)->path) ||
                      target_excludes_arm(target, source, hit->offset));
}

bool call_visit_files(struct call_search *search, struct lookup_request request,
                      lookup_visitor *visit, GError **error)
{
    request.assumed = NULL;
    request.files_max = search->from ? MAX(search->files_left / 2, 1) : 0;
    g_autoptr(Lookup) lookup = lookup_new(search->snapshot, &request, error);
    if (lookup && search->from) {
        search->is_too_large |= lookup_is_too_large(lookup);
        search->files_left -= MIN(search->files_left, lookup_files(lookup)->count + LOOKUP_COST);
    }
    struct target *target = search->graph->target;
    return lookup && (!target || target_survey(target, lookup_files(lookup), error)) &&
           lookup_visit(lookup, search->snapshot, visit, search, error);
}

/* Appends to `nodes` the relatives of what `request` finds, and theirs in turn. `seen` has those
 * to leave out. */
static bool find_relatives(struct snapshot *snapshot, GStringChunk *strings,
                           struct lookup_request request, enum relation relation, GHashTable *seen,
                           call_node_vector *nodes, GError **error)
{
    request.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
    request.kinds = BIT(KIND_FUNCTION);
    request.only_precise = true;
    request.access = 0;
    request.paths = NULL;
    g_autoptr(entity_info_vector) infos =
        query_entities(snapshot, &request, ENTITIES_DESCRIBED, NULL, error);
    for (size_t i = 0; infos && i < infos->count; i++)
        g_hash_table_add(seen, GSIZE_TO_POINTER(infos->items[i].id));
    for (size_t i = 0; infos && i < infos->count; i++) {
        const struct entity_info *info = &infos->items[i];
        VECTOR_FOREACH (const struct relative, relative, &info->relatives[relation]) {
            if (!g_hash_table_add(seen, GSIZE_TO_POINTER(relative->id)))
                continue;
            struct call_node node = {g_string_chunk_insert(strings, relative->name),
                                     .entity = relative->id};
            *vector_push(nodes) = node;
            struct lookup_request further = {.name = node.name, .entity = node.entity};
            if (!find_relatives(snapshot, strings, further, relation, seen, nodes, error))
                return false;
        }
    }
    return infos != NULL;
}

call_node_vector *call_relatives(struct snapshot *snapshot, GStringChunk *strings,
                                 struct lookup_request request, enum relation relation,
                                 GError **error)
{
    call_node_vector *nodes = call_node_vector_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (snapshot_has_precision(snapshot) &&
        !find_relatives(snapshot, strings, request, relation, seen, nodes, error))
        g_clear_pointer(&nodes, call_node_vector_free);
    return nodes;
}
