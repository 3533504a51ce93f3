/* Comparisons for qsort and its like. */
#ifndef SEXTANT_UTIL_ORDER_H
#define SEXTANT_UTIL_ORDER_H

#include <stdint.h>
#include <string.h>

/* Bytewise, for an array of pointers to strings. */
static inline int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* For an array of uint32_t, or of structs that start with one. */
static inline int compare_u32(const void *left, const void *right)
{
    const uint32_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

#endif
