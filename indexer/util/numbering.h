/* Numbers distinct pairs of integers from 0 up, as they are met. */
#ifndef SEXTANT_UTIL_NUMBERING_H
#define SEXTANT_UTIL_NUMBERING_H

#include "util/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct number_pair {
    uint64_t first, second;
};

/* Zero is empty. */
struct numbering {
    VECTOR(struct number_pair) pairs; /* by number */
    u32_vector slots;                 /* a number plus one; the count is a power of two */
};

/* The pair's number. A new pair gets the old count of pairs. */
uint32_t numbering_of(struct numbering *numbering, uint64_t first, uint64_t second);
void numbering_release(struct numbering *numbering);

#endif
