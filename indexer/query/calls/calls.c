#include "query/calls/calls.h"

#include "query/calls/call_search.h"

/* A file costs the search through pointers less than it does the search for calls. */
enum { POINTER_FILES_EACH = 4 };

/* The first node stands for every function that the request finds, so that recursion leads back
 * to it. */
static bool claim_definitions(struct source *source, const struct indexed_file *file G_GNUC_UNUSED,
                              const hit_vector *hits, void *data, GError **error G_GNUC_UNUSED)
{
    struct call_search *search = data;
    struct call_node *root = search->graph->nodes.items;
    VECTOR_FOREACH (const struct hit, hit, hits) {
        struct symbol symbol = hit->kind == KIND_FUNCTION || hit->kind == KIND_MACRO
                                   ? resolve_hit(source, hit).symbol
                                   : (struct symbol){0};
        if (symbol.name) {
            g_hash_table_insert(search->numbers, call_key(call_node_of(symbol)),
                                GSIZE_TO_POINTER(1));
            root->is_constructor |= call_node_of(symbol).is_constructor;
        }
        if (hit->entity)
            g_hash_table_insert(search->numbers,
                                call_key((struct call_node){.entity = hit->entity->id}),
                                GSIZE_TO_POINTER(1));
        search->is_root_defined = true;
        search->has_function_root |= hit->kind == KIND_FUNCTION;
        root->is_macro |= hit->kind == KIND_MACRO;
    }
    return true;
}

static bool add_first_node(struct call_search *search, GError **error)
{
    struct lookup_request request = search->request.function;
    request.roles = BIT(ROLE_DEF);
    request.access = 0;
    request.paths = request.assumed = NULL;
    request.only_resolved = false;
    request.only_written = true;
    g_autoptr(Lookup) lookup = lookup_new(search->snapshot, &request, error);
    if (!lookup)
        return false;
    char *name = g_string_chunk_insert(search->graph->strings,
                                       request.name ? request.name : lookup_name(lookup));

    *vector_push(&search->graph->nodes) = (struct call_node){
        name, .entity = request.entity, .at = request.name ? (struct location){0} : request.at};
    call_enqueue(search, 0);
    bool ok = lookup_visit(lookup, search->snapshot, claim_definitions, search, error);

    search->is_root_by_spelling = selector_is_by_spelling(lookup_selector(lookup));
    search->graph->nodes.items->is_constructor &= !search->is_root_by_spelling;
    return ok;
}

bool call_search_begin(struct call_search *search, struct snapshot *snapshot,
                       const struct call_request *request, struct call_graph *graph, GError **error)
{
    const struct lookup_request *function = &request->function;
    *graph =
        (struct call_graph){.files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .strings = g_string_chunk_new(1 << 12)};
    *search =
        (struct call_search){snapshot,
                             *request,
                             function->access ? function->access : ACCESS_CALL,
                             graph,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .queued = g_hash_table_new(NULL, NULL),
                             .hits = hit_vector_new(),
                             .files_left = request->files_max ? request->files_max : SIZE_MAX};
    if (function->assumed && !(graph->target = target_new(snapshot, function->assumed, error)))
        return false;
    graph->pointers = pointers_new(snapshot, graph->target);
    return add_first_node(search, error);
}

void call_search_end(struct call_search *search)
{
    g_clear_pointer(&search->numbers, g_hash_table_unref);
    g_clear_pointer(&search->queued, g_hash_table_unref);
    g_clear_pointer(&search->hits, hit_vector_free);
    vector_release(&search->queue);
    vector_release(&search->open_calls);
}

bool call_roots_meet(const struct call_search *one, const struct call_search *other)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, one->numbers);
    for (void *key, *number; g_hash_table_iter_next(&each, &key, &number);)
        if (GPOINTER_TO_SIZE(number) == 1 && g_hash_table_lookup(other->numbers, key) == number)
            return true;
    return false;
}

bool call_follow(struct call_search *search, size_t index, unsigned parts, GError **error)
{
    struct call_graph *graph = search->graph;
    const struct lookup_request *asked = &search->request.function;
    struct lookup_request step = call_node_request(&graph->nodes.items[index]);
    step.paths = asked->paths;
    step.only_precise = asked->only_precise;
    step.only_resolved = asked->only_resolved;
    size_t first_site = graph->sites.count, first_escape = graph->escapes.count;
    search->from = index;
    search->parts = parts;
    search->cost_left = 0;
    search->is_too_large = false;
    bool ok = (search->request.direction == CALLERS ? call_follow_callers : call_follow_callees)(
        search, index ? step : *asked, error);
    struct call_node *node = &graph->nodes.items[index];
    node->first_site = first_site;
    node->site_count = graph->sites.count - first_site;
    node->first_escape = first_escape;
    node->escape_count = graph->escapes.count - first_escape;
    node->state = search->is_too_large     ? CALL_CUT
                  : search->is_referred_to ? CALL_FOLLOWED
                                           : CALL_UNUSED;
    graph->cut += search->is_too_large;
    return ok;
}

bool query_calls(struct snapshot *snapshot, const struct call_request *request,
                 struct call_graph *graph, GError **error)
{
    struct call_search search;
    bool ok = call_search_begin(&search, snapshot, request, graph, error);
    for (size_t next = 0; ok && next < search.queue.count; next++) {
        struct call_node *node = &graph->nodes.items[search.queue.items[next]];
        if (node->depth >= request->depth || !*node->name)
            continue;
        if (next < CALLS_FOLLOWED_MAX && search.files_left &&
            graph->sites.count < CALLS_SITES_MAX) {
            ok = call_follow(&search, search.queue.items[next],
                             CALLS_NAMED | CALLS_THROUGH_POINTERS, error);
            if (next == 0 && request->files_max)
                pointers_limit(graph->pointers, POINTER_FILES_EACH * request->files_max);
        } else {
            node->state = CALL_CUT;
            graph->cut++;
        }
    }
    call_search_end(&search);
    return ok;
}

bool call_opens(const struct call_graph *graph, const struct call_site *site, bool *is_opened)
{
    const struct call_node *nodes = graph->nodes.items;
    if (site->is_leaf || is_opened[site->found] ||
        nodes[site->found].depth <= nodes[site->from].depth)
        return false;
    return is_opened[site->found] = true;
}

const char *call_remark(const struct call_graph *graph, const struct call_site *site, bool opens)
{
    const struct call_node *found = &graph->nodes.items[site->found];
    if (found->state == CALL_UNUSED)
        return found->is_macro ? "never used" : "never named";
    if (found->state == CALL_CUT)
        return "cut at the limit";
    if (found->has_unread_pointers)
        return "pointers cut at the limit";
    return !opens && !site->is_leaf && found->site_count ? "shown elsewhere" : NULL;
}

char *call_escape_text(const struct address_step *escape)
{
    static const char *const verbs[] = {
        [FLOW_STORED] = "stored in", [FLOW_PASSED] = "passed to", [FLOW_RETURNED] = "returned by"};
    return escape->step == FLOW_UNKNOWN
               ? g_strdup("taken")
               : g_strconcat(verbs[escape->step], " ", escape->symbol.qualified_name, NULL);
}

char *call_via_text(const struct call_site *site)
{
    if (!site->is_folded)
        return site->via ? g_strconcat("via ", site->via, NULL) : NULL;
    if (!site->targets)
        return g_strdup_printf("via %s: %s", site->via,
                               site->has_more ? "too many places to read" : "no known target");
    return g_strdup_printf("via %s: %u%s targets", site->via, site->targets,
                           site->has_more ? " or more" : "");
}

struct hit call_site_hit(const struct call_site *site, const hit_vector *hits)
{
    struct hit found = {slice_of(site->name), slice_of(""), site->offset,
                        site->length,         NONE,         ROLE_REF,
                        KIND_FUNCTION,        ACCESS_CALL,  .is_implicit = true};
    VECTOR_FOREACH_BETWEEN (struct hit, hit, hits, offset, site->offset, site->offset)
        if (slice_equal(hit->name, found.name))
            found = *hit;
    found.is_unsure = site->is_unsure;
    return found;
}

const char *call_node_label(const struct call_node *node)
{
    return *node->name ? node->name : "(file level)";
}

void call_graph_release(struct call_graph *graph)
{
    vector_release(&graph->nodes);
    vector_release(&graph->sites);
    vector_release(&graph->uses);
    vector_release(&graph->escapes);
    g_clear_pointer(&graph->pointers, pointers_free);
    g_clear_pointer(&graph->target, target_free);
    g_clear_pointer(&graph->files, g_hash_table_unref);
    g_clear_pointer(&graph->strings, g_string_chunk_free);
}
