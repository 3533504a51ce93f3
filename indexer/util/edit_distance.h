/* How far apart two words are. */
#ifndef SEXTANT_UTIL_EDIT_DISTANCE_H
#define SEXTANT_UTIL_EDIT_DISTANCE_H

#include "util/slice.h"

enum { EDITED_LENGTH_MAX = 128 };

/* The bytes to add, drop, replace or swap with a neighbour, to make one into the other. More than
 * `bound` if it is, or if `b` is longer than EDITED_LENGTH_MAX. */
unsigned edit_distance(struct slice a, struct slice b, unsigned bound, bool ignores_ascii_case);

#endif
