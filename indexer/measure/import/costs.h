/* Adds a resolved profile up: by function, by line, by call, and as the boxes of a flame graph.
 * A function, line or call that is on a stack several times counts once for it. */
#ifndef SEXTANT_MEASURE_IMPORT_COSTS_H
#define SEXTANT_MEASURE_IMPORT_COSTS_H

#include "measure/import/attribution.h"

struct account {
    struct cost cost;
    uint32_t charged_by; /* the last stack that added to the total, plus one */
};

/* Accounts, by a pair of numbers. */
struct cost_table {
    struct numbering keys;
    VECTOR(struct account) accounts;
};

/* Functions are numbers in the resolution. A `target` is a function, doubled, plus 1 if inlined. */
struct costs {
    struct cost_table functions; /* function, 0 */
    struct cost_table lines;     /* function, line */
    struct cost_table edges;     /* caller, target */
    struct cost_table frames; /* parent frame or NONE, target; empty if the profile has no stacks */
};

/* `costs` starts zeroed. */
void costs_add_up(struct costs *costs, const struct samples *samples,
                  const struct attribution *attribution);
void costs_release(struct costs *costs);

/* Fills the frames of a record from its edges, as if a function's cost were spread over its
 * callees in the same way for every caller. Sorts the edges. */
void costs_estimate_frames(struct profile_record *record, uint64_t whole_cost);

#endif
