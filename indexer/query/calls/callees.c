/* One step towards the callees. */
#include "query/calls/call_search.h"

static void add_callee(struct call_search *search, struct source *source,
                       const struct indexed_file *file, struct hit hit)
{
    /* Where a class is named, its constructor is what is called. */
    size_t count = 0;
    const struct precise_fact *facts = source_facts_of(source, &hit, &count);
    while (count-- > 0)
        if (facts[count].use.access & ACCESS_CALL)
            precise_choose(&hit, &facts[count]);
    unsigned choices = 0;
    struct resolution callee =
        hit.entity ? (struct resolution){.is_sure = true} : resolve_call(source, &hit, &choices);
    hit.is_unsure = !callee.is_sure;
    if (hit.is_unsure && search->request->only_resolved)
        return;
    if (choices == 1 && (callee.symbol.kind == KIND_FUNCTION || callee.symbol.kind == KIND_MACRO)) {
        struct call_node node = call_node_of(callee.symbol);
        /* The call leads to the definitions for every architecture; one of those, to its own. */
        node.at =
            node.is_constructor ? node.at : (struct location){file->path, .offset = hit.offset};
        call_add_site(search, source, file, &hit, call_node_for(search, node), 0);
        return;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    entity_qualified_name(
        hit.entity ? hit.entity : &(struct entity){.name = hit.name, .qualifier = hit.qualifier},
        name);
    if (hit.is_dynamic)
        *vector_push(&search->virtual_sites) = (uint32_t)search->graph->sites.count;
    struct call_node node = {name->str, hit.entity ? hit.entity->id : 0,
                             .is_macro = hit.kind == KIND_MACRO, .is_vague = !hit.entity};
    call_add_site(search, source, file, &hit, call_node_for(search, node),
                  choices > 1 ? choices : 0);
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
static bool is_site(const struct call_search *search, struct source *source, const struct hit *hit)
{
    if (hit->access & search->access)
        return true;
    if (search->request->access || hit->qualifier.length ||
        !language_has_preprocessor(source_language(source)) || !stands_alone(source, hit))
        return false;
    return hit->kind == KIND_MACRO ||
           (!hit->entity && resolve_hit(source, hit).symbol.kind == KIND_MACRO);
}

static bool add_callees_in(struct source *source, const struct indexed_file *file,
                           const hit_vector *definitions, void *data, GError **error G_GNUC_UNUSED)
{
    struct call_search *search = data;
    source_hits(source, search->hits);
    guint next = 0;
    VECTOR_FOREACH (const struct hit, definition, definitions) {
        struct extent body = source_extent_of(source, definition);
        if ((body.kind != KIND_FUNCTION && body.kind != KIND_MACRO) ||
            !call_node_has(&search->graph->nodes.items[search->from], definition) ||
            (search->from && call_is_ruled_out(search, source, definition)))
            continue;
        for (; next < search->hits->count; next++) {
            const struct hit *hit = &search->hits->items[next];
            if (hit->offset >= body.end)
                break;
            if (hit->offset < (definition->inferred ? definition->offset : body.start) ||
                hit->role != ROLE_REF || (!hit->entity && search->request->only_precise) ||
                !is_site(search, source, hit))
                continue;
            if (call_is_ruled_out(search, source, hit))
                search->graph->left_out++;
            else
                add_callee(search, source, file, *hit);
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
