/* One step towards the callers. */
#include "query/calls/call_search.h"
#include "query/calls/code_places.h"

static size_t node_of_extent(struct call_search *search, struct source *source,
                             struct extent extent, uint32_t offset)
{
    struct slice headed = source_headed_name(source, extent);
    search->hits->count = 0;
    if (extent.name.data)
        source_hits_of(source, headed.length ? headed : extent.name, search->hits);
    g_autoptr(GString) name = g_string_new(NULL);
    VECTOR_FOREACH (struct hit, hit, search->hits) {
        if (hit->offset != extent.name_offset)
            continue;
        hit_infer_head(hit);
        struct symbol symbol = hit->entity || hit->kind != extent.kind
                                   ? (struct symbol){0}
                                   : resolve_hit(source, hit).symbol;
        if (symbol.name)
            return call_node_for(search, call_node_of(symbol));
        if (!hit->entity || hit->kind != extent.kind)
            continue;
        entity_qualified_name(hit->entity, name);
        return call_node_for(search, (struct call_node){name->str, hit->entity->id,
                                                        .is_macro = hit->kind == KIND_MACRO});
    }
    if (headed.length)
        append_slice(name, headed);
    else
        source_qualified_scope(source, offset, name);
    return call_node_for(search, (struct call_node){.name = name->str});
}

/* The macro or else the function that holds `offset`. */
static size_t node_around(struct call_search *search, struct source *source, uint32_t offset)
{
    struct extent extent = code_caller_at(source, offset);
    if (search->caller_path != source_file(source)->path ||
        search->caller_offset != extent.name_offset) {
        search->caller = node_of_extent(search, source, extent, offset);
        search->caller_path = source_file(source)->path;
        search->caller_offset = extent.name_offset;
    }
    return search->caller;
}

/* A macro may have no arguments, and so is used without a call; but not by #ifdef. */
static bool is_site(const struct call_search *search, struct source *source, const struct hit *hit)
{
    /* Of the names of its class, a constructor's lookup gives only those that call it. */
    if ((hit->access & search->access) ||
        (search->graph->nodes.items[search->from].is_constructor && !search->request->access &&
         !hit->entity))
        return true;
    if (!search->graph->nodes.items[search->from].is_macro || search->request->access ||
        (!search->from && search->has_function_root) || hit->binding != NONE)
        return false;
    struct slice line = source_line_at(source, hit->offset).text;
    size_t start = 0;
    while (start + 1 < line.length && g_ascii_isspace(line.data[start]))
        start++;
    return source_macro_at(source, hit->offset).name.data ||
           (line.length && line.data[start] != '#');
}

static bool add_callers_in(struct source *source, const struct indexed_file *file,
                           const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct call_search *search = data;
    search->caller_path = NULL;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        bool is_dynamic = hit->entity ? hit->is_dynamic : !hit->qualifier.length && !hit->is_unsure;
        if (hit->heads_function || !is_site(search, source, hit) ||
            (search->is_override && !is_dynamic))
            continue;
        unsigned choices = 0;
        if (hit->is_unsure)
            resolve_call(source, hit, &choices);
        if (call_is_ruled_out(search, source, hit))
            search->graph->left_out++;
        else
            call_add_site(search, source, file, hit, node_around(search, source, hit->offset),
                          choices > 1 ? choices : 0);
    }
    return true;
}

static bool note_references(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                            const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct call_search *search = data;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        bool is_test = hit->kind == KIND_MACRO && !hit->entity && !is_site(search, source, hit);
        search->is_referred_to |= !hit->heads_function && !is_test;
    }
    return true;
}

struct overridden_search {
    GStringChunk *strings;
    call_node_vector *nodes;
};

static bool add_overridden_in(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                              const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct overridden_search *search = data;
    g_autoptr(symbol_vector) methods = symbol_vector_new();
    VECTOR_FOREACH (const struct hit, hit, hits) {
        methods->count = 0;
        if (!hit->entity)
            resolve_relatives(source, hit, RELATION_OVERRIDES, methods);
        VECTOR_FOREACH (const struct symbol, method, methods) {
            bool is_known = false;
            for (size_t i = 0; i < search->nodes->count; i++)
                is_known |= search->nodes->items[i].symbol == method->id;
            if (!is_known)
                *vector_push(search->nodes) = (struct call_node){
                    .symbol = method->id,
                    .at = {g_string_chunk_insert_const(search->strings, method->path),
                           .offset = method->offset}};
        }
    }
    return true;
}

/* Appends the methods that no compiler has seen to be overridden by what `lookup` finds, and theirs
 * in turn. A plain name finds the calls of all of them as it is. */
static bool add_overridden(struct call_search *search, struct lookup_request request,
                           call_node_vector *nodes, GError **error)
{
    struct overridden_search overridden = {search->graph->strings, nodes};
    for (size_t next = nodes->count;; request = call_node_request(&nodes->items[next++])) {
        request = (struct lookup_request){request.name,
                                          request.at,
                                          request.entity,
                                          .roles = BIT(ROLE_DEF) | BIT(ROLE_DECL),
                                          .kinds = BIT(KIND_FUNCTION),
                                          .only_written = true};
        g_autoptr(Lookup) lookup = lookup_new(search->snapshot, &request, error);
        if (!lookup ||
            (!selector_is_by_spelling(lookup_selector(lookup)) &&
             !lookup_visit(lookup, search->snapshot, add_overridden_in, &overridden, error)))
            return false;
        if (next == nodes->count)
            return true;
    }
}

bool call_follow_callers(struct call_search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    size_t known = graph->sites.count;
    request.roles = BIT(ROLE_REF);
    request.access = 0;
    g_autoptr(call_node_vector) overridden =
        call_relatives(search->snapshot, graph->strings, request, RELATION_OVERRIDES, error);
    bool is_method = !search->from || strchr(graph->nodes.items[search->from].name, ':');
    bool ok = overridden && (!is_method || add_overridden(search, request, overridden, error)) &&
              call_visit_files(search, request, add_callers_in, error);
    struct lookup_request any = {.name = request.name, .at = request.at, .roles = request.roles};
    search->is_override = true;
    for (size_t i = 0; ok && i < overridden->count; i++) {
        request.name = overridden->items[i].name;
        request.at = overridden->items[i].at;
        request.entity = overridden->items[i].entity;
        ok = call_visit_files(search, request, add_callers_in, error);
    }
    search->is_override = false;
    search->is_referred_to = graph->sites.count > known;
    if (!ok || search->is_referred_to)
        return ok;
    g_autoptr(Lookup) lookup = lookup_new(search->snapshot, &any, error);
    return lookup && lookup_visit(lookup, search->snapshot, note_references, search, error) &&
           (search->is_referred_to || resolve_may_be_pasted(search->snapshot, lookup_name(lookup),
                                                            &search->is_referred_to, error));
}
