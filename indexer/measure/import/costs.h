/* Adds a resolved profile up: by function, by line, by call, and as the boxes of a flame graph.
 * A function, line or call that is on a stack several times counts once for it. */
#ifndef SEXTANT_MEASURE_IMPORT_COSTS_H
#define SEXTANT_MEASURE_IMPORT_COSTS_H

#include "measure/import/attribution.h"

struct account {
    struct cost cost;
    uint32_t charged_by; /* the last stack that added to the total, plus one */

    /* Where the profile has only calls, the sum of their costs is exact unless it lacks some or has
     * some twice. The estimated stacks show that, and then give the total. */
    uint64_t estimate;
    uint32_t counted_by;
    bool is_estimated;
};

/* Accounts, by a pair of numbers. */
struct cost_table {
    struct numbering keys;
    VECTOR(struct account) accounts;
};

/* Functions are numbers in the attribution. A `target` is a function, doubled, plus 1 if inlined.
 */
struct costs {
    struct cost_table functions; /* function, 0 */
    struct cost_table lines;     /* function, line */
    struct cost_table edges;     /* caller, target */
    struct cost_table frames;    /* parent frame or NONE, target */
};

/* `costs` starts zeroed. */
void costs_add_up(struct costs *costs, const struct samples *samples,
                  const struct attribution *attribution);
void costs_release(struct costs *costs);

#endif
