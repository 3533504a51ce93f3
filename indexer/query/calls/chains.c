/* Two graphs grow towards each other, a level at a time: the callees of FROM and the callers of TO.
 * The one whose next step is cheaper takes it. A level has two steps, since one pointer such as
 * `file_operations::read` may cost more than the whole answer does from the other end. */
#include "query/calls/chains.h"

#include "facts/typed_name.h"
#include "query/calls/call_search.h"
#include "snapshot/files.h"
#include "store/store.h"
#include "util/order.h"

/* Costs are about the files that a step reads. */
enum {
    SPARE_COST = 400,     /* for more chains, once their length is known */
    COUNTING_COST = 4000, /* for the calls that could not be followed, once there is no path */
    COST_MAX = 60000,
    FIRST_CALLEES_FACTOR = 5, /* later functions find most of their includes already read */
};

enum { FROM, TO }; /* the first numbers of functions */

struct side {
    struct call_search search;
    unsigned levels;   /* that are whole */
    size_t first, end; /* the next level, in the search's queue */
    u32_vector unread; /* its nodes that have pointers, once its named calls are in */
    size_t cost;       /* of the next step; SIZE_MAX past a limit */
    size_t compared;   /* the sites whose functions the other graph was found to lack */
};

static bool is_exhausted(const struct side *side)
{
    return side->first == side->end;
}

/* Of one function. To resolve its calls may take all that its file includes. */
static size_t callees_cost(struct snapshot *snapshot)
{
    enum { LEAST = 10, MOST = 200, SHARE = 200 };
    return CLAMP((size_t)store_file_count(snapshot_store(snapshot)) / SHARE, LEAST, MOST);
}

static bool estimate_level(struct side *side, GError **error)
{
    struct call_search *search = &side->search;
    side->cost = search->graph->sites.count > CALLS_SITES_MAX ? SIZE_MAX : 0;
    for (size_t i = side->first; i < side->end && side->cost <= COST_MAX; i++) {
        const char *name =
            qualified_last_part(search->graph->nodes.items[search->queue.items[i]].name);
        g_autoptr(file_vector) files =
            search->request.direction == CALLERS
                ? snapshot_files_with_word(search->snapshot, name, WORD_NAME, error)
                : file_vector_new();
        if (!files)
            return false;
        side->cost += search->request.direction == CALLERS
                          ? files->count + 1
                          : callees_cost(search->snapshot) * (i ? 1 : FIRST_CALLEES_FACTOR);
    }
    return true;
}

static bool begin_level(struct side *side, GError **error)
{
    side->first = side->end;
    side->end = side->search.queue.count;
    return estimate_level(side, error);
}

static bool take_step(struct side *side, GError **error)
{
    struct call_search *search = &side->search;
    bool has_named_calls = side->unread.count > 0;
    VECTOR_FOREACH (const uint32_t, node, &side->unread)
        if (!call_follow(search, *node, CALLS_THROUGH_POINTERS, error))
            return false;
    side->unread.count = side->cost = 0;
    for (size_t i = side->first; !has_named_calls && i < side->end; i++) {
        uint32_t node = search->queue.items[i];
        if (!*search->graph->nodes.items[node].name)
            continue;
        if (!call_follow(search, node, CALLS_NAMED, error))
            return false;
        if (search->cost_left)
            *vector_push(&side->unread) = node;
        side->cost += search->cost_left;
    }
    side->levels += !side->unread.count;
    return side->unread.count || begin_level(side, error);
}

/* The calls of both graphs, with one number for each function. */
struct joined {
    VECTOR(struct chain_call) calls; /* by caller */
    u32_vector distances;            /* to TO, by number; NONE where it is not reached */
};

/* The index of a node of the other graph in that of `side`, or NONE. */
static uint32_t find_node(const struct side *side, const struct call_node *node)
{
    g_autofree char *key = call_key(*node);
    return (uint32_t)GPOINTER_TO_SIZE(g_hash_table_lookup(side->search.numbers, key)) - 1;
}

static bool is_goal(const struct side *sides, const struct call_node *callee)
{
    const struct call_search *back = &sides[CALLERS].search;
    const char *name = back->graph->nodes.items->name;
    return find_node(&sides[CALLERS], callee) == 0 ||
           (!callee->is_pointer && (back->is_root_by_spelling || !back->is_root_defined) &&
            qualifier_ends_with(slice_of(callee->name), slice_of(name), false));
}

static int compare_calls(const void *a, const void *b)
{
    const struct chain_call *left = a, *right = b;
    int order =
        (left->caller_number > right->caller_number) - (left->caller_number < right->caller_number);
    order = order ? order : left->site->is_unsure - right->site->is_unsure;
    order = order ? order : (left->site->via != NULL) - (right->site->via != NULL);
    order = order ? order : file_compare(left->site->file, right->site->file);
    order = order ? order
                  : (left->site->offset > right->site->offset) -
                        (left->site->offset < right->site->offset);
    return order ? order
                 : (left->callee_number > right->callee_number) -
                       (left->callee_number < right->callee_number);
}

static void join_calls(const struct side *sides, struct joined *joined)
{
    const struct call_graph *on = sides[CALLEES].search.graph, *back = sides[CALLERS].search.graph;
    /* FROM keeps its index, TO is next, and then come the other nodes of each graph. */
    g_autofree uint32_t *numbers = g_new(uint32_t, back->nodes.count);
    for (size_t i = 0; i < back->nodes.count; i++) {
        uint32_t same = i ? find_node(&sides[CALLEES], &back->nodes.items[i]) : NONE;
        numbers[i] = !i ? TO : same == NONE ? (uint32_t)(on->nodes.count + i) : same + (same > 0);
    }
    g_autofree bool *are_goals = g_new(bool, on->nodes.count);
    for (size_t i = 1; i < on->nodes.count; i++)
        are_goals[i] = is_goal(sides, &on->nodes.items[i]);
    are_goals[0] = call_roots_meet(&sides[CALLEES].search, &sides[CALLERS].search);
    joined->calls.count = 0;
    VECTOR_FOREACH (const struct call_site, site, &on->sites)
        if (!site->one_of)
            *vector_push(&joined->calls) = (struct chain_call){
                site, &on->nodes.items[site->from], &on->nodes.items[site->found],
                (uint32_t)(site->from + (site->from > 0)),
                are_goals[site->found] ? TO : (uint32_t)(site->found + (site->found > 0))};
    VECTOR_FOREACH (const struct call_site, site, &back->sites)
        if (!site->one_of && site->found)
            *vector_push(&joined->calls) = (struct chain_call){
                site, &back->nodes.items[site->found], &back->nodes.items[site->from],
                numbers[site->found], numbers[site->from]};
    vector_sort(&joined->calls, compare_calls);
    vector_resize(&joined->distances, on->nodes.count + back->nodes.count + 1);
}

/* Whether the graphs have a function in common, which is much quicker to tell than a length. */
static bool have_met(struct side *sides)
{
    for (enum call_direction direction = CALLERS; direction <= CALLEES; direction++) {
        struct side *side = &sides[direction];
        const struct call_graph *graph = side->search.graph;
        for (; side->compared < graph->sites.count; side->compared++) {
            size_t found = graph->sites.items[side->compared].found;
            const struct call_node *node = &graph->nodes.items[found];
            if (!found ? call_roots_meet(&sides[CALLEES].search, &sides[CALLERS].search)
                       : find_node(&sides[!direction], node) != NONE ||
                             (direction == CALLEES && is_goal(sides, node)))
                return true;
        }
    }
    return false;
}

/* The length of the shortest chain in the graphs as they are, or NONE. */
static uint32_t measure(struct side *sides, struct joined *joined)
{
    if (!have_met(sides))
        return NONE;
    join_calls(sides, joined);
    uint32_t *distances = joined->distances.items;
    memset(distances, 0xff, joined->distances.count * sizeof *distances);
    distances[TO] = 0;
    bool has_grown = true;
    for (uint32_t length = 0; has_grown && distances[FROM] == NONE; length++) {
        has_grown = false;
        VECTOR_FOREACH (const struct chain_call, call, &joined->calls) {
            if (distances[call->callee_number] == length &&
                distances[call->caller_number] == NONE) {
                distances[call->caller_number] = length + 1;
                has_grown = true;
            }
        }
    }
    return distances[FROM];
}

/* Adds each chain that starts with the first `depth` calls of `chain`. Of several calls between two
 * functions, the surest and then the first stands for all. */
static void add_chains(struct chains *chains, const struct joined *joined, struct chain_call *chain,
                       size_t depth)
{
    if (depth == chains->length) {
        vector_append(&chains->calls, chain, depth);
        chains->count++;
        return;
    }
    uint32_t caller = depth ? chain[depth - 1].callee_number : FROM;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    VECTOR_FOREACH_BETWEEN (struct chain_call, call, &joined->calls, caller_number, caller,
                            caller) {
        if (joined->distances.items[call->callee_number] != chains->length - depth - 1 ||
            !g_hash_table_add(seen, GUINT_TO_POINTER(call->callee_number)))
            continue;
        chains->may_have_more |= chains->count == CHAINS_MAX;
        if (chains->count == CHAINS_MAX)
            return;
        chain[depth] = *call;
        add_chains(chains, joined, chain, depth + 1);
    }
}

static void count_unfollowed(struct chains *chains)
{
    const struct call_graph *graph = &chains->graphs[CALLEES];
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    const struct call_site *last = NULL;
    VECTOR_FOREACH (const struct call_site, site, &graph->sites) {
        const struct call_node *callee = &graph->nodes.items[site->found];
        bool is_unknown = site->one_of || site->has_more || callee->is_pointer ||
                          (callee->is_vague && site->is_unsure);
        bool is_outside = callee->is_vague || (callee->state == CALL_FOLLOWED && !callee->has_body);
        if (is_unknown && !(last && last->file == site->file && last->offset == site->offset))
            chains->unfollowed++;
        else if (!is_unknown && is_outside && !callee->is_virtual &&
                 g_hash_table_add(names, callee->name))
            g_ptr_array_add(chains->outside, callee->name);
        last = is_unknown ? site : last;
        chains->cut_at = site->has_more && !chains->cut_at ? site->via : chains->cut_at;
    }
    g_ptr_array_sort(chains->outside, compare_strings);
    chains->unfollowed += graph->escapes.count;
    VECTOR_FOREACH (const struct call_node, node, &graph->nodes)
        chains->has_cxx |= node->is_cxx;
}

static bool has_unread_pointers(const struct call_graph *graph)
{
    VECTOR_FOREACH (const struct call_node, node, &graph->nodes)
        if (node->has_unread_pointers)
            return true;
    return false;
}

static bool search_both_ways(struct side *sides, struct joined *joined, struct chains *chains,
                             GError **error)
{
    struct side *on = &sides[CALLEES], *back = &sides[CALLERS];
    /* Only FROM's own calls show a function that calls itself. */
    bool starts_back = back->cost < on->cost && !call_roots_meet(&on->search, &back->search);
    struct side *next = starts_back ? back : on;
    for (size_t spent = next->cost; take_step(next, error); spent += next->cost) {
        uint32_t length = measure(sides, joined);
        chains->searched = on->levels + back->levels;
        bool is_back_whole = is_exhausted(back) && !has_unread_pointers(back->search.graph);
        next = !is_exhausted(back) && back->cost < on->cost ? back : on;
        bool is_whole = is_exhausted(on) || is_back_whole || length <= chains->searched;
        bool is_shortest = length != NONE && length <= chains->searched + 1;
        if (is_whole || next->cost > COST_MAX - MIN(spent, COST_MAX) ||
            (is_shortest && next->cost > SPARE_COST)) {
            chains->length = length == NONE ? 0 : length;
            chains->may_have_more = !is_whole && chains->length;
            chains->is_cut = !is_whole && !is_shortest;
            return true;
        }
    }
    return false;
}

static bool find_chains(struct side *sides, struct chains *chains, GError **error)
{
    struct side *on = &sides[CALLEES];
    struct joined joined = {0};
    bool ok = begin_level(on, error) && begin_level(&sides[CALLERS], error) &&
              search_both_ways(sides, &joined, chains, error);
    for (size_t spare = COUNTING_COST;
         ok && !chains->length && !is_exhausted(on) && on->cost <= spare;) {
        spare -= on->cost;
        ok = take_step(on, error);
        uint32_t length = is_exhausted(on) || on->cost > spare ? measure(sides, &joined) : NONE;
        chains->length = length == NONE ? 0 : length;
    }
    for (size_t i = 0; ok && !chains->length && i < MIN(on->first, SPARE_COST); i++)
        ok = call_follow(&on->search, on->search.queue.items[i], CALLS_HANDED_OUT, error);
    g_autofree struct chain_call *chain = g_new(struct chain_call, chains->length);
    if (ok && chains->length)
        add_chains(chains, &joined, chain, 0);
    else if (ok)
        count_unfollowed(chains);
    chains->is_count_cut = !is_exhausted(on) || on->first > SPARE_COST;
    vector_release(&joined.calls);
    vector_release(&joined.distances);
    return ok;
}

bool query_chains(struct snapshot *snapshot, const struct chain_request *request,
                  struct chains *chains, GError **error)
{
    *chains = (struct chains){.outside = g_ptr_array_new()};
    struct call_request on = {request->from, CALLEES, .is_direct = request->is_direct,
                              .targets = TARGETS_FOLLOWED};
    /* With no assumptions at all, `#if 0` is still dead. */
    on.function.assumed = on.function.assumed ? on.function.assumed : (const char *const[]){NULL};
    struct call_request back = on;
    back.direction = CALLERS;
    back.function.name = request->to.name;
    back.function.at = request->to.at;
    back.function.entity = request->to.entity;
    struct side sides[2] = {0};
    bool ok =
        call_search_begin(&sides[CALLEES].search, snapshot, &on, &chains->graphs[CALLEES], error) &&
        call_search_begin(&sides[CALLERS].search, snapshot, &back, &chains->graphs[CALLERS], error);
    chains->is_from_defined = sides[CALLEES].search.is_root_defined;
    ok = ok && find_chains(sides, chains, error);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        call_search_end(&sides[i].search);
        vector_release(&sides[i].unread);
    }
    return ok;
}

void chains_release(struct chains *chains)
{
    vector_release(&chains->calls);
    g_clear_pointer(&chains->outside, g_ptr_array_unref);
    call_graph_release(&chains->graphs[CALLERS]);
    call_graph_release(&chains->graphs[CALLEES]);
}

char *chains_verdict(const struct chains *chains)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no path from %s to %s", chains->graphs[CALLEES].nodes.items->name,
                    chains->graphs[CALLERS].nodes.items->name);
    if (chains->is_cut)
        g_string_append_printf(text, " of up to %u calls, where the search reached its limit",
                               chains->searched);
    g_string_append_printf(text, "; %s%zu call%s could not be followed",
                           chains->is_count_cut ? "at least " : "", chains->unfollowed,
                           chains->unfollowed == 1 ? "" : "s");
    if (chains->cut_at)
        g_string_append_printf(text, "; the search was cut at the pointer %s", chains->cut_at);
    g_string_append(text, chains->has_cxx
                              ? "; C++ also calls operators, constructors and destructors unseen"
                              : "");
    return g_string_free(text, FALSE);
}
