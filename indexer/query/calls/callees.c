/* One step towards the callees. */
#include "query/calls/call_search.h"

static bool add_callee(struct call_search *search, struct source *source,
                       const struct indexed_file *file, struct hit hit, GError **error)
{
    /* Where a class is named, its constructor is what is called. */
    size_t count = 0;
    const struct precise_fact *facts = source_facts_of(source, &hit, &count);
    while (count-- > 0)
        if (facts[count].use.access & ACCESS_CALL)
            precise_choose(&hit, &facts[count]);
    unsigned meant = 0;
    if (!hit.entity &&
        !callables_resolve(search->callables, source, &hit, search->meant, &meant, error))
        return false;
    if (meant == 1 && search->meant->len == 1) {
        call_add_site(search, source, file, &hit,
                      call_node_for_callable(search, search->meant->pdata[0]), 0);
        return true;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    entity_qualified_name(
        hit.entity ? hit.entity : &(struct entity){.name = hit.name, .qualifier = hit.qualifier},
        name);
    if (hit.is_dynamic)
        *vector_push(&search->virtual_sites) = (uint32_t)search->graph->sites.count;
    struct call_node node = {name->str, hit.entity ? hit.entity->id : 0,
                             .is_macro = hit.kind == KIND_MACRO, .is_vague = !hit.entity};
    call_add_site(search, source, file, &hit, call_node_for(search, node), meant > 1 ? meant : 0);
    return true;
}

/* Whether a name is a statement by itself, as far as its line tells. */
static bool stands_alone(struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    const char *text = line.text.data;
    size_t before = MIN(hit->offset - line.offset, line.text.length);
    size_t after = MIN(before + hit->length, line.text.length);
    while (before > 0 && g_ascii_isspace(text[before - 1]))
        before--;
    while (after < line.text.length && g_ascii_isspace(text[after]))
        after++;
    bool follows_else = before >= 4 && memcmp(text + before - 4, "else", 4) == 0;
    return (before == 0 || follows_else || strchr(";:{})", text[before - 1])) &&
           (after == line.text.length || strchr(";{}\\/", text[after]));
}

/* A macro without arguments counts as a statement; elsewhere it is most often a constant. */
static bool find_if_site(struct call_search *search, struct source *source, const struct hit *hit,
                         bool *is_site, GError **error)
{
    *is_site = hit->access & search->access;
    if (*is_site || search->request->access || hit->qualifier.length ||
        !language_has_preprocessor(source_language(source)) || !stands_alone(source, hit))
        return true;
    *is_site = hit->kind == KIND_MACRO;
    if (*is_site || hit->entity)
        return true;
    unsigned count;
    if (!callables_resolve(search->callables, source, hit, search->meant, &count, error))
        return false;
    for (guint i = 0; i < search->meant->len; i++)
        *is_site |= ((const struct callable *)search->meant->pdata[i])->is_macro;
    return true;
}

bool call_node_has(const struct call_node *node, struct source *source,
                   const struct hit *definition)
{
    /* What the compiler did not see is another function than the one that it did. */
    if (node->entity || node->depth == 0)
        return definition->entity || !node->entity;
    g_autoptr(GString) name = g_string_new(NULL);
    source_qualified_name(source, definition, name);
    return strcmp(name->str, node->name) == 0 &&
           (node->private_to ? strcmp(node->private_to, source_file(source)->path) == 0
                             : !definition_is_private(source, definition));
}

static bool add_callees_in(struct source *source, const struct indexed_file *file,
                           const hit_vector *definitions, void *data, GError **error)
{
    struct call_search *search = data;
    source_hits(source, search->hits);
    guint next = 0;
    VECTOR_FOREACH (const struct hit, definition, definitions) {
        struct extent body = source_extent_of(source, definition);
        if ((body.kind != KIND_FUNCTION && body.kind != KIND_MACRO) ||
            !call_node_has(&search->graph->nodes.items[search->from], source, definition))
            continue;
        if (!search->from && search->pointed_at &&
            callables_identify(search->callables, source, definition) != search->pointed_at)
            continue;
        for (; next < search->hits->count; next++) {
            const struct hit *hit = &search->hits->items[next];
            if (hit->offset >= body.end)
                break;
            if (hit->offset < (definition->inferred ? definition->offset : body.start) ||
                hit->role != ROLE_REF || (!hit->entity && search->request->only_precise))
                continue;
            bool is_site;
            if (!find_if_site(search, source, hit, &is_site, error))
                return false;
            if (!is_site)
                continue;
            if (call_is_ruled_out(search, source, hit))
                search->graph->left_out++;
            else if (!add_callee(search, source, file, *hit, error))
                return false;
        }
    }
    return true;
}

bool call_follow_callees(struct call_search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    search->virtual_sites.count = 0;
    search->is_referred_to = true;
    if (!call_visit_files(search, request, add_callees_in, error))
        return false;
    VECTOR_FOREACH (const uint32_t, index, &search->virtual_sites) {
        struct call_site site = graph->sites.items[*index];
        struct lookup_request callee = {.name = graph->nodes.items[site.found].name,
                                        .entity = graph->nodes.items[site.found].entity};
        g_autoptr(call_node_vector) overriders =
            call_relatives(search->snapshot, graph->strings, callee, RELATION_OVERRIDDEN_BY, error);
        if (!overriders)
            return false;
        for (size_t i = 0; i < overriders->count; i++) {
            site.found = call_node_for(search, overriders->items[i]);
            site.is_override = true;
            *vector_push(&graph->sites) = site;
            call_enqueue(search, site.found);
        }
    }
    return true;
}
