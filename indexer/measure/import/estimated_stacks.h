/* Stacks for a profile that has only calls. Each self cost is followed up to a root, and at each
 * function it is shared among the callers as their calls' costs are. So no cost is lost, and none
 * is counted twice. */
#ifndef SEXTANT_MEASURE_IMPORT_ESTIMATED_STACKS_H
#define SEXTANT_MEASURE_IMPORT_ESTIMATED_STACKS_H

#include "measure/import/attribution.h"

/* `sites` are innermost first, and borrowed for the call. */
typedef void stack_visitor(const u32_vector *sites, uint64_t cost, void *data);

void estimate_stacks(const struct samples *samples, const struct attribution *attribution,
                     stack_visitor *visit, void *data);

#endif
