/* One step towards the callers. */
#include "facts/typed_name.h"
#include "query/calls/call_search.h"
#include "query/calls/code_places.h"
#include "resolve/macros/name_fragments.h"

/* The macro or else the function that holds `offset`. */
static size_t node_around(struct call_search *search, struct source *source, uint32_t offset)
{
    struct extent extent = code_caller_at(source, offset);
    struct slice headed = source_headed_name(source, extent);
    search->hits->count = 0;
    if (extent.name.data)
        source_hits_of(source, headed.length ? headed : extent.name, search->hits);
    g_autoptr(GString) name = g_string_new(NULL);
    VECTOR_FOREACH (struct hit, hit, search->hits) {
        hit_infer_head(hit);
        if (hit->offset != extent.name_offset || hit->kind != extent.kind)
            continue;
        if (!hit->entity)
            return call_node_for_callable(search,
                                          callables_identify(search->callables, source, hit));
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

/* A macro may have no arguments, and so is used without a call; but not by #ifdef. */
static bool is_site(const struct call_search *search, struct source *source, const struct hit *hit)
{
    if (hit->access & search->access)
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

static bool is_followed(const struct call_search *search, const struct callable *function)
{
    const struct call_node *node = &search->graph->nodes.items[search->from];
    if (!search->from)
        return g_hash_table_contains(search->roots, function);
    return strcmp(function->name, node->name) == 0 &&
           (node->entity || g_strcmp0(function->private_to, node->private_to) == 0);
}

/* Whether a call may mean the function that is followed, and if others too, how many in all. */
static bool weigh_call(struct call_search *search, struct source *source, const struct hit *hit,
                       bool *may_mean, unsigned *one_of, GError **error)
{
    *may_mean = true;
    *one_of = 0;
    if (hit->entity || search->is_override || (!search->from && search->roots_are_all))
        return true;
    unsigned count;
    if (!callables_resolve(search->callables, source, hit, search->meant, &count, error))
        return false;
    unsigned followed = 0;
    for (guint i = 0; i < search->meant->len; i++)
        followed += is_followed(search, search->meant->pdata[i]);
    *may_mean = followed > 0 || count > search->meant->len;
    *one_of = followed < count && count > 1 ? count : 0;
    return true;
}

static bool add_callers_in(struct source *source, const struct indexed_file *file,
                           const hit_vector *hits, void *data, GError **error)
{
    struct call_search *search = data;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        if (hit->heads_function || !is_site(search, source, hit) ||
            (search->is_override && !hit->is_dynamic))
            continue;
        bool may_mean;
        unsigned one_of;
        if (!weigh_call(search, source, hit, &may_mean, &one_of, error))
            return false;
        if (!may_mean)
            continue;
        if (call_is_ruled_out(search, source, hit))
            search->graph->left_out++;
        else
            call_add_site(search, source, file, hit, node_around(search, source, hit->offset),
                          one_of);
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

bool call_follow_callers(struct call_search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    size_t known = graph->sites.count;
    request.roles = BIT(ROLE_REF);
    request.access = 0;
    g_autoptr(call_node_vector) overridden =
        call_relatives(search->snapshot, graph->strings, request, RELATION_OVERRIDES, error);
    /* Callables know more of qualifiers than a lookup does. */
    struct typed_name typed = typed_name_parse(request.name ? request.name : "");
    if (*typed.qualifier && !snapshot_has_precision(search->snapshot) &&
        (search->from || !search->roots_are_all))
        request.name = typed.name;
    struct lookup_request any = {.name = request.name, .at = request.at, .roles = request.roles};
    bool ok = overridden && call_visit_files(search, request, add_callers_in, error);
    search->is_override = true;
    for (size_t i = 0; ok && i < overridden->count; i++) {
        request.name = overridden->items[i].name;
        request.entity = overridden->items[i].entity;
        ok = call_visit_files(search, request, add_callers_in, error);
    }
    search->is_override = false;
    search->is_referred_to = graph->sites.count > known;
    ok = ok && (search->is_referred_to ||
                lookup_each(search->snapshot, &any, note_references, search, error));
    ok = ok && (search->is_referred_to ||
                name_may_be_pasted(search->snapshot, typed.name, &search->is_referred_to, error));
    typed_name_release(&typed);
    return ok;
}
