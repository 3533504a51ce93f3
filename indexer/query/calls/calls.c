#include "query/calls/calls.h"

#include "query/calls/call_search.h"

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
        search->has_function_root |= hit->kind == KIND_FUNCTION;
        root->is_macro |= hit->kind == KIND_MACRO;
    }
    return true;
}

static bool add_first_node(struct call_search *search, GError **error)
{
    struct lookup_request request = *search->request;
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

    search->graph->nodes.items->is_constructor &= !selector_is_by_spelling(lookup_selector(lookup));
    return ok;
}

static bool follow(struct call_search *search, enum call_direction direction, GError **error)
{
    struct call_graph *graph = search->graph;
    struct call_node node = graph->nodes.items[search->from];
    struct lookup_request step = call_node_request(&node);
    step.paths = search->request->paths;
    step.only_precise = search->request->only_precise;
    step.only_resolved = search->request->only_resolved;
    node.first_site = graph->sites.count;
    bool ok = (direction == CALLERS ? call_follow_callers : call_follow_callees)(
        search, search->from ? step : *search->request, error);
    node.site_count = graph->sites.count - node.first_site;
    node.state = search->is_referred_to ? CALL_FOLLOWED : CALL_UNUSED;
    graph->nodes.items[search->from] = node;
    return ok;
}

static bool grow(struct call_search *search, enum call_direction direction, unsigned depth,
                 GError **error)
{
    struct call_graph *graph = search->graph;
    bool ok = add_first_node(search, error);
    for (size_t next = 0; ok && next < search->queue.count; next++) {
        search->from = search->queue.items[next];
        struct call_node *node = &graph->nodes.items[search->from];
        if (node->depth >= depth || !*node->name)
            continue;
        if (next < CALLS_FOLLOWED_MAX && graph->sites.count < CALLS_SITES_MAX) {
            ok = follow(search, direction, error);
        } else {
            node->state = CALL_CUT;
            graph->cut++;
        }
    }
    return ok;
}

bool query_calls(struct snapshot *snapshot, const struct lookup_request *request,
                 enum call_direction direction, unsigned depth, struct call_graph *graph,
                 GError **error)
{
    *graph =
        (struct call_graph){.files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .strings = g_string_chunk_new(1 << 12)};
    if (request->assumed && !(graph->target = target_new(snapshot, request->assumed, error)))
        return false;
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) queued = g_hash_table_new(NULL, NULL);

    g_autoptr(hit_vector) hits = hit_vector_new();

    struct call_search search = {.snapshot = snapshot,
                                 .request = request,
                                 .access = request->access ? request->access : ACCESS_CALL,
                                 .graph = graph,
                                 .numbers = numbers,
                                 .queued = queued,
                                 .hits = hits};
    bool ok = grow(&search, direction, depth, error);

    vector_release(&search.queue);
    vector_release(&search.virtual_sites);
    return ok;
}

bool call_opens(const struct call_graph *graph, const struct call_site *site, bool *is_opened)
{
    const struct call_node *nodes = graph->nodes.items;
    if (site->one_of || is_opened[site->found] ||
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
    return !opens && !site->one_of && found->site_count ? "shown elsewhere" : NULL;
}

void call_graph_release(struct call_graph *graph)
{
    vector_release(&graph->nodes);
    vector_release(&graph->sites);
    vector_release(&graph->uses);
    g_clear_pointer(&graph->target, target_free);
    g_clear_pointer(&graph->files, g_hash_table_unref);
    g_clear_pointer(&graph->strings, g_string_chunk_free);
}
