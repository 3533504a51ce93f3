/* One step towards the callees. */
#include "query/calls/call_search.h"

static void open_call(struct call_search *search, struct call_site site, struct symbol pointer)
{
    *vector_push(&search->open_calls) =
        (struct open_call){site, pointers_keep(search->graph->pointers, pointer), site.is_override};
}

/* False if the name is no pointer's. */
static bool add_pointer_call(struct call_search *search, struct source *source,
                             const struct hit *hit)
{
    g_autoptr(symbol_vector) candidates = symbol_vector_new();
    bool is_unsure;
    resolve_pointers(source, hit, candidates, &is_unsure);
    bool is_unknown = !candidates->count && source_language(source) == LANGUAGE_C &&
                      (hit->kind == KIND_MEMBER ||
                       (hit->binding != NONE && !source_macro_at(source, hit->offset).name.data));
    if (!candidates->count && !is_unknown)
        return false;
    struct call_site site = call_site_at(search, source, hit);
    site.is_unsure = (is_unsure || is_unknown) && !hit->entity;
    if (search->request.is_direct || (site.is_unsure && search->request.function.only_resolved))
        return true;
    VECTOR_FOREACH (const struct symbol, pointer, candidates)
        open_call(search, site, *pointer);
    if (is_unknown)
        open_call(search, site, (struct symbol){site.name, site.name, .path = NULL});
    return true;
}

/* As in `handler_for(key)(event)`. */
static void add_call_of_result(struct call_search *search, struct source *source,
                               const struct hit *hit, struct symbol function)
{
    if (!search->request.is_direct && !search->request.is_by_name &&
        resolve_is_called(source, hit, true))
        open_call(search, call_site_at(search, source, hit),
                  pointers_keep(search->graph->pointers, function));
}

static struct call_node node_of_callee(struct source *source, const struct hit *hit,
                                       struct symbol symbol, unsigned choices, GString *name)
{
    if (choices == 1 && (symbol.kind == KIND_FUNCTION || symbol.kind == KIND_MACRO)) {
        struct call_node node = call_node_of(symbol);
        /* The call leads to the definitions for every architecture; one of those, to its own. */
        node.at = node.is_constructor
                      ? node.at
                      : (struct location){source_file(source)->path, .offset = hit->offset};
        return node;
    }
    entity_qualified_name(hit->entity
                              ? hit->entity
                              : &(struct entity){.name = hit->name, .qualifier = hit->qualifier},
                          name);
    return (struct call_node){name->str, hit->entity ? hit->entity->id : 0,
                              .is_macro = hit->kind == KIND_MACRO, .is_vague = !hit->entity,
                              .is_pointer = hit->binding != NONE || symbol.kind == KIND_VARIABLE ||
                                            symbol.kind == KIND_MEMBER};
}

static void add_overriders(struct call_search *search, struct source *source, const struct hit *hit)
{
    struct call_site *named = vector_last(&search->graph->sites);
    if (search->request.is_direct || search->request.targets == TARGETS_UNREAD || named->is_leaf ||
        (hit->entity && !hit->is_dynamic))
        return;
    g_autoptr(symbol_vector) overriders = symbol_vector_new();
    g_autoptr(call_node_vector) targets = call_node_vector_new();
    resolve_overriders(source, hit, overriders);
    struct call_site site = *named;
    site.is_override = true;
    /* The compiler knows only the overrides in files that it has read. */
    if (hit->entity)
        open_call(search, site, (struct symbol){0});
    VECTOR_FOREACH (const struct symbol, overrider, overriders) {
        if (hit->entity)
            open_call(search, site, *overrider);
        else
            *vector_push(targets) = call_node_of(*overrider);
    }
    call_add_overriders(search, site, targets);
}

/* As `size_t` in `(size_t)(end - start)`, which has the form of a call. */
static bool may_be_cast(struct source *source, const struct hit *hit)
{
    struct slice text = source_text(source);
    size_t end = MIN(hit->offset + hit->length, text.length);
    struct slice rest = slice_skip_space((struct slice){text.data + end, text.length - end});
    return slice_starts_with(rest, slice_of(")")) &&
           slice_starts_with(slice_skip_space((struct slice){rest.data + 1, rest.length - 1}),
                             slice_of("("));
}

static void add_callee(struct call_search *search, struct source *source, struct hit hit)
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
    g_autoptr(GString) name = g_string_new(NULL);
    struct symbol symbol = pointers_keep(search->graph->pointers, callee.symbol);
    bool is_function = (hit.entity ? hit.kind : symbol.kind) == KIND_FUNCTION;
    hit.is_unsure = !callee.is_sure;
    if (!is_function && (search->access & ACCESS_CALL) && add_pointer_call(search, source, &hit))
        return;
    if (hit.is_unsure && search->request.function.only_resolved)
        return;
    if (!is_function && !(hit.access & search->access) &&
        (symbol.name ? symbol.kind != KIND_MACRO : may_be_cast(source, &hit)))
        return;
    if (is_function && symbol.path && (hit.access & ACCESS_CALL))
        add_call_of_result(search, source, &hit, symbol);
    if (!(search->parts & CALLS_NAMED))
        return;
    struct call_site site = call_site_at(search, source, &hit);
    site.one_of = choices > 1 ? choices : 0;
    call_add_site(search, site,
                  call_node_for(search, node_of_callee(source, &hit, symbol, choices, name)));
    add_overriders(search, source, &hit);
}

static void add_deletions(struct call_search *search, struct source *source, struct extent body)
{
    g_autoptr(deletion_vector) deletions = deletion_vector_new();
    g_autoptr(call_node_vector) overriders = call_node_vector_new();
    if ((search->parts & CALLS_NAMED) && call_takes_deletions(search))
        resolve_deletions(source, (struct span){.start = body.start, .end = body.end}, deletions);
    for (size_t i = 0, next; i < deletions->count; i = next) {
        const struct deletion *named = &deletions->items[i];
        overriders->count = 0;
        for (next = i + 1; next < deletions->count && deletions->items[next].via; next++)
            *vector_push(overriders) = call_node_of(deletions->items[next].destructor);
        if (call_is_ruled_out(search, source, &(struct hit){.offset = named->offset})) {
            search->graph->left_out++;
            continue;
        }
        call_add_site(search, call_site_of_deletion(search, source, named),
                      call_node_for(search, call_node_of(named->destructor)));
        if (!search->request.is_direct && search->request.targets != TARGETS_UNREAD)
            call_add_overriders(search, *vector_last(&search->graph->sites), overriders);
    }
}

/* As for `qsort(..., compare)`. */
static void add_escapes(struct call_search *search, struct source *source, const struct hit *hit)
{
    g_autoptr(flow_vector) flows = flow_vector_new();
    if (resolve_access(source, hit) == ACCESS_ADDRESS &&
        resolve_may_be_function(source, hit, false) && !call_is_ruled_out(search, source, hit))
        resolve_flows(source, hit, false, flows);
    VECTOR_KEEP(struct flow, flow, flows, flow->step == FLOW_PASSED && !flow->to.path);
    if (flows->count)
        *vector_push(&search->graph->escapes) =
            (struct address_step){.step = FLOW_PASSED,
                                  pointers_keep(search->graph->pointers, flows->items->to),
                                  .file = *source_file(source),
                                  hit->offset,
                                  source_line_number(source, hit->offset)};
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

/* As `Lock` does in `Lock held(&mutex);`. Where the compiler saw it, the hit's access tells. */
static bool calls_constructor(struct source *source, const struct hit *hit)
{
    if (hit->entity || hit->binding != NONE || !language_is_cxx(source_language(source)))
        return false;
    struct symbol callee = resolve_call(source, hit, &(unsigned){0}).symbol;
    return callee.kind == KIND_FUNCTION && call_node_of(callee).is_constructor;
}

/* A macro without arguments counts as a statement; elsewhere it is most often a constant. */
static bool is_site(const struct call_search *search, struct source *source, const struct hit *hit)
{
    if (hit->access & search->access)
        return true;
    if ((search->access & ACCESS_CALL) && !search->request.is_by_name &&
        !(hit->access & ACCESS_WRITE) &&
        (hit->binding == NONE || !source_macro_at(source, hit->offset).name.data) &&
        resolve_is_called(source, hit, false))
        return true;
    if (search->request.function.access)
        return false;
    if (!hit->access && calls_constructor(source, hit))
        return true;
    if (hit->qualifier.length || !language_has_preprocessor(source_language(source)) ||
        !stands_alone(source, hit))
        return false;
    return hit->kind == KIND_MACRO ||
           (!hit->entity && resolve_hit(source, hit).symbol.kind == KIND_MACRO);
}

static bool add_callees_in(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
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
        search->graph->nodes.items[search->from].has_body = true;
        search->graph->nodes.items[search->from].is_cxx |= language_is_cxx(source_language(source));
        add_deletions(search, source, body);
        for (; next < search->hits->count; next++) {
            const struct hit *hit = &search->hits->items[next];
            if (hit->offset >= body.end)
                break;
            if (hit->offset < (definition->inferred ? definition->offset : body.start) ||
                hit->role != ROLE_REF || (!hit->entity && search->request.function.only_precise))
                continue;
            if (search->parts == CALLS_HANDED_OUT)
                add_escapes(search, source, hit);
            if (search->parts == CALLS_HANDED_OUT || !is_site(search, source, hit))
                continue;
            if (call_is_ruled_out(search, source, hit))
                search->graph->left_out += search->parts & CALLS_NAMED;
            else
                add_callee(search, source, *hit);
        }
    }
    return true;
}

/* By place; of the sites at one place, in the order in which their functions were found. */
static int compare_sites(const void *a, const void *b)
{
    const struct call_site *left = a, *right = b;
    int order = file_compare(left->file, right->file);
    order = order ? order : (left->offset > right->offset) - (left->offset < right->offset);
    order = order ? order : (left->via != NULL) - (right->via != NULL);
    return order ? order : (left->found > right->found) - (left->found < right->found);
}

bool call_follow_callees(struct call_search *search, struct lookup_request request, GError **error)
{
    struct call_graph *graph = search->graph;
    size_t first = graph->sites.count;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    search->open_calls.count = 0;
    search->is_referred_to = true;
    if (!call_visit_files(search, request, add_callees_in, error) ||
        !call_add_targets(search, error))
        return false;
    if (graph->sites.count > first)
        qsort(graph->sites.items + first, graph->sites.count - first, sizeof(struct call_site),
              compare_sites);
    return true;
}
