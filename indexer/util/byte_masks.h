/* Tests of 16 bytes at once. Each gives a bit for each byte, the first byte's lowest. */
#ifndef SEXTANT_UTIL_BYTE_MASKS_H
#define SEXTANT_UTIL_BYTE_MASKS_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MASK_BYTES = 16, WIDE_MASK_BYTES = 64 };

/* The bytes from `low` to `high`, both included. */
static inline unsigned bytes_between(const void *at, uint8_t low, uint8_t high)
{
#ifdef __SSE2__
    __m128i above = _mm_sub_epi8(_mm_loadu_si128(at), _mm_set1_epi8((char)low));
    __m128i capped = _mm_min_epu8(above, _mm_set1_epi8((char)(high - low)));
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(above, capped));
#else
    unsigned mask = 0;
    for (unsigned i = 0; i < MASK_BYTES; i++)
        mask |= (unsigned)((uint8_t)(((const uint8_t *)at)[i] - low) <= high - low) << i;
    return mask;
#endif
}

/* The same of 64 bytes. A loop over the bits of such a mask is mispredicted less often. */
static inline uint64_t wide_bytes_between(const void *at, uint8_t low, uint8_t high)
{
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < WIDE_MASK_BYTES; i += MASK_BYTES)
        mask |= (uint64_t)bytes_between((const char *)at + i, low, high) << i;
    return mask;
}

#endif
