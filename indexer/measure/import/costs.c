#include "measure/import/costs.h"

#include "util/count.h"
#include "util/vector.h"

/* A function on a stack, with inlined ones made explicit. */
struct step {
    uint32_t function;
    uint32_t line; /* in that function, or 0 */
    bool is_inlined;
};

struct stack_walk {
    struct costs *costs;
    const struct samples *samples;
    const struct attribution *attribution;
    VECTOR(struct step) steps; /* outermost first */
    uint32_t stamp;            /* of the stack in hand */
};

static struct account *account_of(struct cost_table *cost_table, uint64_t first, uint64_t second)
{
    uint32_t number = numbering_of(&cost_table->keys, first, second);
    if (number == cost_table->accounts.count)
        *vector_push(&cost_table->accounts) = (struct account){0};
    return &cost_table->accounts.items[number];
}

static void charge(const struct stack_walk *walk, struct account *account, struct cost cost)
{
    count_add(&account->cost.self, cost.self);
    if (account->charged_by != walk->stamp)
        count_add(&account->cost.total, cost.total);
    account->charged_by = walk->stamp;
}

static uint64_t target_of(const struct step *step)
{
    return 2 * (uint64_t)step->function + step->is_inlined;
}

/* A caller's line is that of the return address, which may be in whatever comes after the call.
 * So only an exact line moves the cost to another function. */
static void add_steps(struct stack_walk *walk, uint32_t number, bool line_is_exact)
{
    const struct site *site = &walk->samples->sites.items[number];
    struct resolved_site resolved = walk->attribution->sites.items[number];
    struct step host = {resolved.host, resolved.holder == resolved.host ? site->line : 0, false};
    struct step holder = {resolved.holder, site->line, true};
    if ((site->flags & SITE_INLINED) && walk->steps.count > 0) {
        struct step step = resolved.holder == NONE ? (struct step){host.function, 0, true} : holder;
        if (step.function != vector_last(&walk->steps)->function)
            *vector_push(&walk->steps) = step;
        return;
    }
    *vector_push(&walk->steps) = host;
    if (line_is_exact && resolved.holder != NONE && resolved.holder != resolved.host)
        *vector_push(&walk->steps) = holder;
}

/* The last step gets `cost.self`, and every step `cost.total`. */
static void charge_steps(struct stack_walk *walk, struct cost cost, uint64_t edge_cost)
{
    struct costs *costs = walk->costs;
    walk->stamp++;
    VECTOR_FOREACH (const struct step, step, &walk->steps) {
        struct cost share = {step == vector_last(&walk->steps) ? cost.self : 0, cost.total};
        charge(walk, account_of(&costs->functions, step->function, 0), share);
        if (step->line)
            charge(walk, account_of(&costs->lines, step->function, step->line), share);
        if (step > walk->steps.items)
            charge(walk, account_of(&costs->edges, step[-1].function, target_of(step)),
                   (struct cost){0, edge_cost});
    }
}

static void charge_frames(struct stack_walk *walk, uint64_t cost)
{
    struct cost_table *frames = &walk->costs->frames;
    uint64_t parent = NONE;
    VECTOR_FOREACH (const struct step, step, &walk->steps) {
        struct account *frame = account_of(frames, parent, target_of(step));
        count_add(&frame->cost.total, cost);
        parent = (uint64_t)(frame - frames->accounts.items);
    }
}

static bool is_reentered(const struct stack_walk *walk, uint32_t site)
{
    return walk->samples->sites.items[site].flags & SITE_REENTERED;
}

static void add_stack(struct stack_walk *walk, const struct stack *leaf, u32_vector *sites)
{
    sites->count = walk->steps.count = 0;
    for (const struct stack *stack = leaf;; stack = &walk->samples->stacks.items[stack->caller]) {
        *vector_push(sites) = stack->site;
        if (stack->caller == NONE)
            break;
    }
    for (size_t i = sites->count; i-- > 0;)
        add_steps(walk, sites->items[i], i == 0);
    uint64_t total = is_reentered(walk, leaf->site) ? 0 : leaf->cost;
    charge_steps(walk, (struct cost){leaf->cost, total}, leaf->cost);
    if (!walk->samples->has_only_calls)
        charge_frames(walk, leaf->cost);
}

static void add_call(struct stack_walk *walk, const struct call *call)
{
    struct step callee = {.function = walk->attribution->sites.items[call->to].host};
    /* As between a function's clones or instances: the callee's cost is counted on its own. */
    bool is_unmarked_recursion = !is_reentered(walk, call->to) &&
                                 walk->attribution->sites.items[call->from].host == callee.function;
    uint64_t total = is_reentered(walk, call->from) || is_unmarked_recursion ? 0 : call->cost;
    uint64_t edge_cost = total || !is_reentered(walk, call->to) ? call->cost : 0;
    walk->steps.count = 0;
    add_steps(walk, call->from, true);
    charge_steps(walk, (struct cost){0, total}, total);
    account_of(&walk->costs->functions, callee.function, 0);
    uint32_t caller = vector_last(&walk->steps)->function;
    count_add(&account_of(&walk->costs->edges, caller, target_of(&callee))->cost.total, edge_cost);
}

/* Without stacks, recursion can only be told apart so far. */
static void bound_totals(struct cost_table *cost_table, uint64_t whole_cost)
{
    VECTOR_FOREACH (struct account, account, &cost_table->accounts)
        account->cost.total = CLAMP(account->cost.total, account->cost.self, whole_cost);
}

void costs_add_up(struct costs *costs, const struct samples *samples,
                  const struct attribution *attribution)
{
    struct stack_walk walk = {.costs = costs, .samples = samples, .attribution = attribution};
    u32_vector sites = {0};
    VECTOR_FOREACH (const struct stack, stack, &samples->stacks)
        if (stack->cost)
            add_stack(&walk, stack, &sites);
    VECTOR_FOREACH (const struct call, call, &samples->calls)
        add_call(&walk, call);
    bound_totals(&costs->functions, samples->cost);
    bound_totals(&costs->lines, samples->cost);
    bound_totals(&costs->edges, samples->cost);
    vector_release(&sites);
    vector_release(&walk.steps);
}

void costs_release(struct costs *costs)
{
    struct cost_table *cost_tables[] = {&costs->functions, &costs->lines, &costs->edges,
                                        &costs->frames};
    for (size_t i = 0; i < G_N_ELEMENTS(cost_tables); i++) {
        numbering_release(&cost_tables[i]->keys);
        vector_release(&cost_tables[i]->accounts);
    }
}

/* The limits keep the tree small, although the paths through a call graph are countless. */
enum { MAX_ESTIMATED_DEPTH = 128, SMALLEST_ESTIMATED_PART = 2000 };

struct estimate {
    struct profile_record *record;
    uint64_t least_cost;
    size_t *first_edge; /* by function */
    bool *is_on_path;
};

static int compare_edges(const void *left, const void *right)
{
    const struct hot_edge *a = left, *b = right;
    return a->caller != b->caller ? count_compare(a->caller, b->caller)
           : a->cost != b->cost   ? count_compare(b->cost, a->cost)
                                  : count_compare(a->callee, b->callee);
}

static void add_estimated(struct estimate *estimate, struct hot_frame frame, unsigned depth)
{
    struct profile_record *record = estimate->record;
    uint32_t number = (uint32_t)record->frames.count;
    *vector_push(&record->frames) = frame;
    uint64_t total = MAX(frame.cost, record->functions.items[frame.function].cost.total);
    uint64_t left = frame.cost;
    estimate->is_on_path[frame.function] = true;
    for (size_t i = estimate->first_edge[frame.function];
         depth < MAX_ESTIMATED_DEPTH && i < record->edges.count; i++) {
        const struct hot_edge *edge = &record->edges.items[i];
        uint64_t cost = (uint64_t)((long double)edge->cost * frame.cost / total);
        cost = MIN(cost, left);
        if (edge->caller != frame.function || cost < estimate->least_cost)
            break;
        if (estimate->is_on_path[edge->callee])
            continue;
        left -= cost;
        add_estimated(estimate, (struct hot_frame){number, edge->callee, cost, edge->is_inlined},
                      depth + 1);
    }
    estimate->is_on_path[frame.function] = false;
}

void costs_estimate_frames(struct profile_record *record, uint64_t whole_cost)
{
    size_t count = record->functions.count;
    g_autofree size_t *first_edge = g_new0(size_t, count);
    g_autofree bool *is_on_path = g_new0(bool, count);
    g_autofree uint64_t *called = g_new0(uint64_t, count);
    struct estimate estimate = {record, whole_cost / SMALLEST_ESTIMATED_PART + 1, first_edge,
                                is_on_path};
    vector_sort(&record->edges, compare_edges);
    for (size_t i = record->edges.count; i-- > 0;) {
        const struct hot_edge *edge = &record->edges.items[i];
        first_edge[edge->caller] = i;
        count_add(&called[edge->callee], edge->caller == edge->callee ? 0 : edge->cost);
    }
    uint64_t left = whole_cost;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t total = record->functions.items[i].cost.total;
        uint64_t uncalled = MIN(left, total - MIN(total, called[i]));
        if (uncalled >= estimate.least_cost) {
            add_estimated(&estimate, (struct hot_frame){NONE, i, uncalled, false}, 0);
            left -= uncalled;
        }
    }
    record->frames_are_estimated = true;
}
