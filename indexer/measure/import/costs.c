#include "measure/import/costs.h"

#include "measure/import/estimated_stacks.h"
#include "util/count.h"
#include "util/vector.h"

/* A function on a stack, with inlined ones made explicit. */
struct step {
    uint32_t function;
    uint32_t line; /* in that function, or 0 */
    bool is_inlined;
    bool is_counted; /* by the sums of a profile that has only calls */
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
    struct step outer = {resolved.function,
                         resolved.enclosing == resolved.function ? site->line : 0, false, true};
    struct step inlined = {resolved.enclosing, site->line, true, true};
    if ((site->flags & SITE_INLINED) && walk->steps.count > 0) {
        struct step step =
            resolved.enclosing == NONE ? (struct step){outer.function, 0, true, true} : inlined;
        if (step.function != vector_last(&walk->steps)->function)
            *vector_push(&walk->steps) = step;
        return;
    }
    *vector_push(&walk->steps) = outer;
    if (line_is_exact && resolved.enclosing != NONE && resolved.enclosing != resolved.function)
        *vector_push(&walk->steps) = inlined;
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

/* Whether a call's cost is counted by another: an outer call of the caller or, as between a
 * function's clones or instances, by the callee itself. */
static bool is_recursive(const struct stack_walk *walk, uint32_t from, uint32_t to)
{
    const struct resolved_site *sites = walk->attribution->sites.items;
    return is_reentered(walk, from) ||
           (!is_reentered(walk, to) && sites[from].function == sites[to].function);
}

static void add_call(struct stack_walk *walk, const struct call *call)
{
    struct step callee = {.function = walk->attribution->sites.items[call->to].function};
    uint64_t total = is_recursive(walk, call->from, call->to) ? 0 : call->cost;
    uint64_t edge_cost = total || !is_reentered(walk, call->to) ? call->cost : 0;
    walk->steps.count = 0;
    add_steps(walk, call->from, true);
    charge_steps(walk, (struct cost){0, total}, total);
    account_of(&walk->costs->functions, callee.function, 0);
    uint32_t caller = vector_last(&walk->steps)->function;
    count_add(&account_of(&walk->costs->edges, caller, target_of(&callee))->cost.total, edge_cost);
}

static void estimate(const struct stack_walk *walk, struct account *account, uint64_t cost,
                     bool is_counted, bool must_be_counted)
{
    count_add(&account->estimate, account->charged_by == walk->stamp ? 0 : cost);
    account->is_estimated |= is_counted ? account->counted_by == walk->stamp : must_be_counted;
    account->charged_by = walk->stamp;
    account->counted_by = is_counted ? walk->stamp : account->counted_by;
}

/* A stack_visitor. */
static void add_estimated_stack(const u32_vector *sites, uint64_t cost, void *data)
{
    struct stack_walk *walk = data;
    struct costs *costs = walk->costs;
    walk->steps.count = 0;
    for (size_t i = sites->count; i-- > 0;) {
        size_t first = walk->steps.count;
        add_steps(walk, sites->items[i], true);
        for (size_t step = first; step < walk->steps.count; step++)
            walk->steps.items[step].is_counted =
                i ? !is_recursive(walk, sites->items[i], sites->items[i - 1])
                  : !is_reentered(walk, sites->items[i]);
    }
    walk->stamp++;
    VECTOR_FOREACH (const struct step, step, &walk->steps) {
        estimate(walk, account_of(&costs->functions, step->function, 0), cost, step->is_counted,
                 step->is_inlined);
        if (step->line)
            estimate(walk, account_of(&costs->lines, step->function, step->line), cost,
                     step->is_counted, true);
        if (step > walk->steps.items)
            estimate(walk, account_of(&costs->edges, step[-1].function, target_of(step)), cost,
                     step->is_counted || !step->is_inlined, true);
    }
    charge_frames(walk, cost);
}

static void settle_totals(struct cost_table *cost_table, uint64_t whole_cost)
{
    VECTOR_FOREACH (struct account, account, &cost_table->accounts) {
        uint64_t total = account->is_estimated ? account->estimate : account->cost.total;
        account->cost.total = CLAMP(total, account->cost.self, whole_cost);
    }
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
    if (samples->has_only_calls)
        estimate_stacks(samples, attribution, add_estimated_stack, &walk);
    settle_totals(&costs->functions, samples->cost);
    settle_totals(&costs->lines, samples->cost);
    settle_totals(&costs->edges, samples->cost);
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
