/* Counts of executions and samples. They stop at the largest number that SQLite and JSON hold. */
#ifndef SEXTANT_UTIL_COUNT_H
#define SEXTANT_UTIL_COUNT_H

#include <stdint.h>

#define COUNT_MAX ((uint64_t)INT64_MAX)

static inline void count_add(uint64_t *sum, uint64_t more)
{
    *sum = more > COUNT_MAX - *sum ? COUNT_MAX : *sum + more;
}

/* For sorting: -1, 0 or 1. */
static inline int count_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
