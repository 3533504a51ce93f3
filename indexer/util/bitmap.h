/* A set of small numbers, with a bit for each. Zero is empty, and equal sets have equal bytes. */
#ifndef SEXTANT_UTIL_BITMAP_H
#define SEXTANT_UTIL_BITMAP_H

#include "util/bytes.h"
#include "util/vector.h"

typedef byte_vector bitmap;

static inline bool bitmap_has(const bitmap *set, int64_t number)
{
    return (uint64_t)number / 8 < set->count && (set->items[number / 8] >> number % 8 & 1);
}

static inline void bitmap_add(bitmap *set, int64_t number)
{
    while (set->count <= (uint64_t)number / 8)
        *vector_push(set) = 0;
    set->items[(uint64_t)number / 8] |= 1 << (uint64_t)number % 8;
}

/* Adds the numbers of another set, which is given as its bytes. */
static inline void bitmap_add_all(bitmap *set, struct slice other)
{
    size_t common = MIN(set->count, other.length);
    for (size_t i = 0; i < common; i++)
        set->items[i] |= (uint8_t)other.data[i];
    if (other.length > common)
        put_bytes(set, other.data + common, other.length - common);
}

#endif
