/* Vectors that are kept in order. */
#ifndef SEXTANT_BASE_SORTED_H
#define SEXTANT_BASE_SORTED_H

#include "base/vector.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define vector_sort(vector, compare)                                                             \
    ((vector)->count ? qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare) \
                     : (void)0)

/* The first item whose uint32_t at `offset` is at least `key`, or the end; NULL if there are none.
 */
static inline const void *sorted_first_from(const void *items, size_t count, size_t size,
                                            size_t offset, uint32_t key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint32_t found;
        memcpy(&found, (const char *)items + middle * size + offset, sizeof found);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return count ? (const char *)items + low * size : NULL;
}

/* Visits the items whose `field`, by which the vector is sorted, is from `first` to `last`. */
#define VECTOR_FOREACH_BETWEEN(type, item, vector, field, first, last)                        \
    for (const type *item = sorted_first_from((vector)->items, (vector)->count, sizeof(type), \
                                              offsetof(type, field), first);                  \
         item && item < (vector)->items + (vector)->count && item->field <= (last); item++)

#endif
