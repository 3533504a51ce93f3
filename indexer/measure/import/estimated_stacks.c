#include "measure/import/estimated_stacks.h"

#include "util/count.h"

/* The paths through a call graph are countless, so the whole cost is cut into this many pieces,
 * and each piece takes one path. */
enum { PIECES = 1 << 15, MAX_DEPTH = 512 };

struct arc {
    uint32_t callee, caller; /* nodes */
    uint32_t site;           /* in the caller */
    uint64_t cost;
    double until; /* its cost, with those of the callee's arcs before it */
};

/* A function's code: the outermost call of it apart from those inside that. */
struct node {
    uint64_t spent, received; /* in it and its calls; through calls of it */
    enum { UNSEEN, ON_PATH, DONE } state;
    size_t next_arc;           /* while it is on the path */
    size_t first_arc, end_arc; /* those into it, once cycles are cut */
    uint32_t choices;          /* of a caller, so far */
};

struct cost_graph {
    struct numbering numbers;
    VECTOR(struct node) nodes;
    VECTOR(struct arc) arcs;
    u32_vector site_nodes; /* by site */
};

static void build(struct cost_graph *graph, const struct samples *samples,
                  const struct attribution *attribution)
{
    for (size_t i = 0; i < samples->sites.count; i++) {
        const struct site *site = &samples->sites.items[i];
        uint32_t node = numbering_of(&graph->numbers, (uint64_t)site->symbol << 32 | site->flags,
                                     attribution->sites.items[i].function);
        if (node == graph->nodes.count)
            *vector_push(&graph->nodes) = (struct node){0};
        *vector_push(&graph->site_nodes) = node;
    }
    const uint32_t *nodes = graph->site_nodes.items;
    VECTOR_FOREACH (const struct stack, stack, &samples->stacks)
        count_add(&graph->nodes.items[nodes[stack->site]].spent, stack->cost);
    VECTOR_FOREACH (const struct call, call, &samples->calls) {
        struct arc arc = {nodes[call->to], nodes[call->from], call->from, call->cost, 0};
        if (arc.caller == arc.callee)
            continue;
        count_add(&graph->nodes.items[arc.caller].spent, arc.cost);
        count_add(&graph->nodes.items[arc.callee].received, arc.cost);
        *vector_push(&graph->arcs) = arc;
    }
}

/* The cost of its running as the root of a stack. */
static uint64_t uncalled(const struct node *node)
{
    return node->spent - MIN(node->spent, node->received);
}

static int compare_by_caller(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    return a->caller != b->caller ? count_compare(a->caller, b->caller)
                                  : count_compare(b->cost, a->cost);
}

static int compare_by_callee(const void *a, const void *b)
{
    return count_compare(((const struct arc *)a)->callee, ((const struct arc *)b)->callee);
}

static int compare_roots(const void *a, const void *b, void *data)
{
    const struct node *nodes = data;
    return count_compare(uncalled(&nodes[*(const uint32_t *)b]),
                         uncalled(&nodes[*(const uint32_t *)a]));
}

static void enter(struct cost_graph *graph, uint32_t number, u32_vector *path)
{
    struct node *node = &graph->nodes.items[number];
    node->state = ON_PATH;
    node->next_arc = VECTOR_LOWER_BOUND(struct arc, &graph->arcs, caller, number);
    *vector_push(path) = number;
}

/* Drops the arcs that lead back up, in a walk that takes the costliest calls first. */
static void cut_cycles(struct cost_graph *graph)
{
    g_autoptr(u32_vector) roots = u32_vector_new();
    g_autoptr(u32_vector) path = u32_vector_new();
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        *vector_push(roots) = i;
    vector_sort_with(roots, compare_roots, graph->nodes.items);
    vector_sort(&graph->arcs, compare_by_caller);
    VECTOR_FOREACH (const uint32_t, root, roots) {
        if (graph->nodes.items[*root].state == UNSEEN)
            enter(graph, *root, path);
        while (path->count > 0) {
            struct node *node = &graph->nodes.items[*vector_last(path)];
            if (node->next_arc == graph->arcs.count ||
                graph->arcs.items[node->next_arc].caller != *vector_last(path)) {
                node->state = DONE;
                path->count--;
                continue;
            }
            struct arc *arc = &graph->arcs.items[node->next_arc++];
            if (graph->nodes.items[arc->callee].state == ON_PATH)
                arc->cost = 0;
            else if (graph->nodes.items[arc->callee].state == UNSEEN)
                enter(graph, arc->callee, path);
        }
    }
    VECTOR_KEEP(struct arc, arc, &graph->arcs, arc->cost > 0);
}

static void index_callers(struct cost_graph *graph)
{
    vector_sort(&graph->arcs, compare_by_callee);
    for (size_t i = 0; i < graph->arcs.count; i++) {
        struct arc *arc = &graph->arcs.items[i];
        struct node *node = &graph->nodes.items[arc->callee];
        if (node->end_arc == 0)
            node->first_arc = i;
        arc->until = (double)arc->cost + (node->end_arc ? arc[-1].until : 0);
        node->end_arc = i + 1;
    }
}

/* NULL for none. Multiples of the golden ratio spread more evenly than chance would. */
static const struct arc *choose_caller(const struct cost_graph *graph, struct node *node)
{
    if (node->end_arc == 0)
        return NULL;
    const struct arc *arcs = graph->arcs.items;
    double part = (uint32_t)(++node->choices * UINT64_C(0x9e3779b9)) / (UINT32_MAX + 1.0);
    double point = part * (arcs[node->end_arc - 1].until + (double)uncalled(node));
    size_t low = node->first_arc, high = node->end_arc;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (arcs[middle].until <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low < node->end_arc ? &arcs[low] : NULL;
}

/* Leaves the first of `sites` for the caller to set. */
static void choose_path(const struct cost_graph *graph, uint32_t node, u32_vector *sites)
{
    vector_resize(sites, 1);
    for (const struct arc *arc;
         sites->count < MAX_DEPTH && (arc = choose_caller(graph, &graph->nodes.items[node]));
         node = arc->caller)
        *vector_push(sites) = arc->site;
}

static int compare_by_node(const void *a, const void *b, void *data)
{
    const uint32_t *nodes = data;
    return count_compare(nodes[((const struct stack *)a)->site],
                         nodes[((const struct stack *)b)->site]);
}

void estimate_stacks(const struct samples *samples, const struct attribution *attribution,
                     stack_visitor *visit, void *data)
{
    if (samples->sites.count == 0)
        return;
    struct cost_graph graph = {0};
    build(&graph, samples, attribution);
    cut_cycles(&graph);
    index_callers(&graph);

    VECTOR(struct stack) leaves = {0};
    VECTOR_FOREACH (const struct stack, stack, &samples->stacks)
        *vector_push(&leaves) = *stack;
    vector_sort_with(&leaves, compare_by_node, graph.site_nodes.items);
    g_autoptr(u32_vector) sites = u32_vector_new();
    uint32_t node = NONE;
    uint64_t room = 0; /* in the piece that took the path in `sites` */
    VECTOR_FOREACH (const struct stack, leaf, &leaves) {
        for (uint64_t left = leaf->cost; left > 0;) {
            if (room == 0 || node != graph.site_nodes.items[leaf->site]) {
                node = graph.site_nodes.items[leaf->site];
                room = samples->cost / PIECES + 1;
                choose_path(&graph, node, sites);
            }
            uint64_t cost = MIN(left, room);
            sites->items[0] = leaf->site;
            visit(sites, cost, data);
            left -= cost;
            room -= cost;
        }
    }
    vector_release(&leaves);
    numbering_release(&graph.numbers);
    vector_release(&graph.nodes);
    vector_release(&graph.arcs);
    vector_release(&graph.site_nodes);
}
