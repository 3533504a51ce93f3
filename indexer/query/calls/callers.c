/* One step towards the callers. */
#include "facts/typed_name.h"
#include "query/calls/call_search.h"
#include "query/calls/code_places.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "store/store.h"

/* The files that the calls through one pointer take to read, as a rule. */
static size_t pointer_cost(struct snapshot *snapshot)
{
    enum { MOST = 150, SHARE = 20 };
    return MIN(MOST, 1 + (size_t)store_file_count(snapshot_store(snapshot)) / SHARE);
}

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
        (search->graph->nodes.items[search->from].is_constructor &&
         !search->request.function.access && !hit->entity))
        return true;
    if (!search->graph->nodes.items[search->from].is_macro || search->request.function.access ||
        (!search->from && search->has_function_root) || hit->binding != NONE)
        return false;
    struct slice line = slice_skip_space(source_line_at(source, hit->offset).text);
    return source_macro_at(source, hit->offset).name.data || (line.length && *line.data != '#');
}

static bool is_followed(const struct call_search *search, struct symbol method)
{
    g_autofree char *key = call_key(call_node_of(method));
    return GPOINTER_TO_SIZE(g_hash_table_lookup(search->numbers, key)) == search->from + 1 ||
           (search->graph->nodes.items[search->from].entity &&
            strcmp(method.qualified_name, search->graph->nodes.items[search->from].name) == 0);
}

/* A call of `Shape::area` on a Circle cannot reach `Square::area`. */
static bool may_reach_override(struct call_search *search, struct source *source,
                               const struct hit *hit)
{
    if (hit->entity || hit->qualifier.length || hit->is_unsure)
        return hit->entity && hit->is_dynamic;
    g_autoptr(symbol_vector) overriders = symbol_vector_new();
    resolve_overriders(source, hit, overriders);
    VECTOR_FOREACH (const struct symbol, overrider, overriders)
        if (is_followed(search, *overrider))
            return true;
    return false;
}

static void add_caller(struct call_search *search, struct source *source, struct call_site site)
{
    if (call_is_ruled_out(search, source, &(struct hit){.offset = site.offset}))
        search->graph->left_out++;
    else
        call_add_site(search, site, node_around(search, source, site.offset));
}

static bool add_callers_in(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                           const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct call_search *search = data;
    search->caller_path = NULL;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->heads_function)
            continue;
        if (!is_site(search, source, hit)) {
            search->cost_left = search->via || (hit->binding != NONE && search->from)
                                    ? search->cost_left
                                    : pointer_cost(search->snapshot);
            continue;
        }
        if (search->via && !may_reach_override(search, source, hit))
            continue;
        unsigned choices = 0;
        if (hit->is_unsure)
            resolve_call(source, hit, &choices);
        struct call_site site = call_site_at(search, source, hit);
        site.via = search->via;
        site.is_override = search->via != NULL;
        site.one_of = choices > 1 ? choices : 0;
        add_caller(search, source, site);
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
                    g_string_chunk_insert_const(search->strings, method->qualified_name),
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

static bool add_deletions(struct call_search *search, const char *const *paths, GError **error)
{
    g_autoptr(file_vector) files = resolve_deleting_files(search->snapshot, error);
    if (!files)
        return false;
    files_keep_paths(files, paths);
    g_autoptr(Source) source = source_new();
    g_autoptr(deletion_vector) deletions = deletion_vector_new();
    bool ok = !search->graph->target || target_survey(search->graph->target, files, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = source_load(source, search->snapshot, &files->items[i], error);
        resolve_deletions(source, (struct span){.end = source_size(source)}, deletions);
        VECTOR_KEEP(struct deletion, each, deletions,
                    is_followed(search, each->destructor) &&
                        !(each->via && search->request.is_direct));
        g_autoptr(call_site_vector) sites = call_site_vector_new();
        VECTOR_FOREACH (const struct deletion, each, deletions)
            *vector_push(sites) = call_site_of_deletion(search, source, each);
        search->caller_path = NULL;
        VECTOR_FOREACH (const struct call_site, site, sites)
            add_caller(search, source, *site);
        ok = ok && source_check(source, error);
    }
    return ok;
}

static bool add_named_calls(struct call_search *search, struct lookup_request request,
                            GError **error)
{
    struct call_graph *graph = search->graph;
    if (!call_visit_files(search, request, add_callers_in, error))
        return false;
    if (*qualified_last_part(graph->nodes.items[search->from].name) == '~' &&
        call_takes_deletions(search) && !add_deletions(search, request.paths, error))
        return false;
    if (search->request.is_direct ||
        (search->from && !strchr(graph->nodes.items[search->from].name, ':')))
        return true;
    g_autoptr(call_node_vector) overridden =
        call_relatives(search->snapshot, graph->strings, request, RELATION_OVERRIDES, error);
    bool ok = overridden && add_overridden(search, request, overridden, error);
    for (size_t i = 0; ok && i < overridden->count; i++) {
        struct lookup_request method = call_node_request(&overridden->items[i]);
        request.name = method.name;
        request.at = method.at;
        request.entity = method.entity;
        search->via = overridden->items[i].name;
        ok = call_visit_files(search, request, add_callers_in, error);
    }
    search->via = NULL;
    return ok;
}

/* Calls come first, by place; of those at one place, the sure ones. */
static int compare_ends(const void *a, const void *b)
{
    const struct address_step *left = a, *right = b;
    int order = (left->step != FLOW_CALLED) - (right->step != FLOW_CALLED);
    order = order ? order : file_compare(&left->file, &right->file);
    order = order ? order : (left->offset > right->offset) - (left->offset < right->offset);
    return order ? order : left->is_unsure - right->is_unsure;
}

static bool is_wanted(const struct call_search *search, const struct address_step *end)
{
    const struct lookup_request *asked = &search->request.function;
    return !(end->is_unsure && asked->only_resolved) &&
           (!search->request.is_direct || !end->symbol.name || end->step != FLOW_CALLED) &&
           path_filters_pass(asked->paths, end->file.path) &&
           snapshot_admits(search->snapshot, &end->file);
}

static bool add_pointer_calls(struct call_search *search, struct lookup_request request,
                              GError **error)
{
    struct call_graph *graph = search->graph;
    g_autoptr(address_step_vector) ends = address_step_vector_new();
    bool is_cut = false;
    struct end_request asked = {request, POINTERS_SEARCH_FILES_MAX,
                                .is_one_step = search->request.is_direct,
                                .is_only_called = graph->nodes.items[search->from].is_only_called};
    if (!pointers_find_ends(graph->pointers, &asked, ends, &is_cut, error))
        return false;
    graph->nodes.items[search->from].has_unread_pointers = is_cut;
    search->is_referred_to |= ends->count || is_cut;
    VECTOR_KEEP(struct address_step, end, ends, is_wanted(search, end));
    vector_sort(ends, compare_ends);
    g_autoptr(Source) source = source_new();
    g_autoptr(hit_vector) hits = hit_vector_new();
    VECTOR_FOREACH (const struct address_step, end, ends) {
        bool is_same_file = end > ends->items && file_compare(&end[-1].file, &end->file) == 0;
        if (is_same_file && end[-1].offset == end->offset && end[-1].step == end->step)
            continue;
        if (end->step != FLOW_CALLED) {
            *vector_push(&graph->escapes) = *end;
            continue;
        }
        if (!is_same_file && !source_load(source, search->snapshot, &end->file, error))
            return false;
        if (!is_same_file)
            source_hits(source, hits);
        search->caller_path = NULL;
        const struct hit *hit =
            vector_search(hits, &(struct hit){.offset = end->offset}, hit_compare_offsets);
        if (hit) {
            struct call_site site = call_site_at(search, source, hit);
            site.via = end->symbol.qualified_name;
            site.is_unsure = end->is_unsure;
            add_caller(search, source, site);
        }
        if (!source_check(source, error))
            return false;
    }
    return true;
}

static bool find_any_reference(struct call_search *search, struct lookup_request request,
                               GError **error)
{
    struct lookup_request any = {.name = request.name, .at = request.at, .roles = request.roles};
    g_autoptr(Lookup) lookup = lookup_new(search->snapshot, &any, error);
    return lookup && lookup_visit(lookup, search->snapshot, note_references, search, error) &&
           (search->is_referred_to || resolve_may_be_pasted(search->snapshot, lookup_name(lookup),
                                                            &search->is_referred_to, error));
}

bool call_follow_callers(struct call_search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    size_t known = graph->sites.count;
    bool follows_pointers = !request.only_precise && !search->request.is_by_name &&
                            (search->access & ACCESS_CALL) &&
                            (!graph->nodes.items[search->from].is_macro ||
                             (!search->from && search->has_function_root));
    request.roles = BIT(ROLE_REF);
    request.access = 0;
    if ((search->parts & CALLS_NAMED) && !add_named_calls(search, request, error))
        return false;
    search->is_referred_to = graph->sites.count > known;
    if (search->is_too_large)
        return true;
    /* Its address may also be taken where a filter hides it, or by a name that a macro pastes. */
    if (search->parts & CALLS_NAMED)
        graph->nodes.items[search->from].is_only_called =
            !search->cost_left && !request.paths &&
            snapshot_whole(search->snapshot) == search->snapshot;
    search->cost_left = follows_pointers ? MAX(search->cost_left, 1) : 0;
    if (!(search->parts & CALLS_THROUGH_POINTERS))
        return true;
    return (!follows_pointers || add_pointer_calls(search, request, error)) &&
           (search->is_referred_to || find_any_reference(search, request, error));
}
