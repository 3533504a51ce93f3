/* The flame graph of a profile. */
#ifndef SEXTANT_MEASURE_FLAME_H
#define SEXTANT_MEASURE_FLAME_H

#include "measure/hot.h"

/* Turns the stacks over, the baseline's too: the roots are then the functions in which the cost was
 * spent, and below each are its callers. */
void profile_invert(struct profile *profile);

struct flame_box {
    uint32_t frame;
    uint32_t depth;
    double start, width; /* as parts of 1 */
};
DEFINE_VECTOR(flame_box_vector, struct flame_box)

/* The frame `focus` (NONE for all) at full width, the frames above it, and
 * those below it that are at least `least_width` wide. Siblings are in order of name. */
flame_box_vector *profile_flame(const struct profile *profile, uint32_t focus, double least_width);

/* For each frame, what the same stack cost in the baseline. The caller frees the array. */
uint64_t *profile_frames_before(const struct profile *profile);

/* The cost of the stacks that have a function with `text` in its name, in any case. */
uint64_t profile_cost_of_matches(const struct profile *profile, const char *text);

#endif
