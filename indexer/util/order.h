/* Comparisons for qsort and its like. */
#ifndef SEXTANT_UTIL_ORDER_H
#define SEXTANT_UTIL_ORDER_H

#include <string.h>

/* Bytewise, for an array of pointers to strings. */
static inline int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

#endif
