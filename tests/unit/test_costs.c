/* Random runs, summed as callgrind sums them, against what is known of the runs themselves. */
#include "unit.h"

#include "measure/import/costs.h"

/* Function 0 is the root. The last is only ever inlined, into any of the others. */
enum { FUNCTIONS = 7, INLINED = FUNCTIONS - 1, RUNS = 40 };

struct run {
    GRand *chance;
    struct samples samples;
    unsigned active[FUNCTIONS]; /* calls of each that have not returned */
    struct cost truth[FUNCTIONS];
};

/* A site's file stands for the function that holds its line. */
static struct site site_in(const struct run *run, uint32_t function, uint32_t enclosing)
{
    return (struct site){function, enclosing, 1,
                         .flags = run->active[function] > 1 ? SITE_REENTERED : 0};
}

static uint32_t some_enclosing(struct run *run, uint32_t function)
{
    return g_rand_int_range(run->chance, 0, 3) ? function : INLINED;
}

static uint64_t execute(struct run *run, uint32_t function, int depth)
{
    uint32_t enclosing = some_enclosing(run, function);
    uint64_t cost = UINT64_C(1) << g_rand_int_range(run->chance, 0, 12);
    samples_charge(&run->samples,
                   samples_stack(&run->samples, NONE, site_in(run, function, enclosing)), cost);
    run->truth[enclosing].self += cost;
    for (int calls = g_rand_int_range(run->chance, depth < 2, depth < 8 ? 3 : 1); calls > 0;
         calls--) {
        uint32_t callee = (uint32_t)g_rand_int_range(run->chance, 1, INLINED);
        struct site from = site_in(run, function, some_enclosing(run, function));
        run->active[callee]++;
        uint64_t spent = execute(run, callee, depth + 1);
        samples_add_call(&run->samples, from, site_in(run, callee, callee), spent);
        run->active[callee]--;
        cost += spent;
    }
    run->truth[function].total += run->active[function] == 1 ? cost : 0;
    return cost;
}

static void check_frames(const struct run *run, const struct cost_table *frames)
{
    uint64_t roots = 0, self[FUNCTIONS] = {0};
    g_autofree uint64_t *below = g_new0(uint64_t, frames->accounts.count);
    for (size_t i = frames->accounts.count; i-- > 0;) {
        struct number_pair key = frames->keys.pairs.items[i];
        uint64_t width = frames->accounts.items[i].cost.total;
        assert_in_range(below[i], 0, width);
        self[key.second / 2] += width - below[i];
        *(key.first == NONE ? &roots : &below[key.first]) += width;
    }
    assert_int_equal(roots, run->samples.cost);
    for (int function = 0; function < FUNCTIONS; function++)
        assert_int_equal(self[function], run->truth[function].self);
}

TEST(the_flame_graph_has_every_cost_once_and_no_total_exceeds_the_whole)
{
    for (guint32 seed = 0; seed < RUNS; seed++) {
        g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
        struct run run = {chance, .active = {1}};
        samples_init(&run.samples, NULL);
        run.samples.has_only_calls = true;
        execute(&run, 0, 0);

        struct attribution attribution = {0};
        VECTOR_FOREACH (const struct site, site, &run.samples.sites)
            *vector_push(&attribution.sites) =
                (struct resolved_site){site->symbol, site->file, NULL};
        struct costs costs = {0};
        costs_add_up(&costs, &run.samples, &attribution);
        check_frames(&run, &costs.frames);
        for (size_t i = 0; i < costs.functions.accounts.count; i++) {
            uint64_t function = costs.functions.keys.pairs.items[i].first;
            struct cost cost = costs.functions.accounts.items[i].cost;
            assert_int_equal(cost.self, run.truth[function].self);
            assert_in_range(cost.total, cost.self, run.samples.cost);
            if (function != INLINED)
                assert_int_equal(cost.total, run.truth[function].total);
        }
        costs_release(&costs);
        vector_release(&attribution.sites);
        samples_release(&run.samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flame_graph_has_every_cost_once_and_no_total_exceeds_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
