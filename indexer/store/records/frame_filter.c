#include "store/records/frame_filter.h"

#include "util/byte_masks.h"

#include <glib.h>

enum { BEFORE = 2, AFTER = 3 };

/* The first underscore from `at` on that has its whole context in `text`, or NULL. */
static const char *next_underscore(struct slice text, size_t at)
{
    return at + AFTER < text.length ? memchr(text.data + at, '_', text.length - AFTER - at) : NULL;
}

static size_t bit_of(const char *underscore, size_t filter_size)
{
    uint32_t first;
    uint16_t last;
    memcpy(&first, underscore - BEFORE, sizeof first);
    memcpy(&last, underscore + AFTER - 1, sizeof last);
    uint64_t folded =
        (GUINT32_FROM_LE(first) | (uint64_t)GUINT16_FROM_LE(last) << 32) | 0x202020202020;
    return (size_t)((folded * 0x9e3779b97f4a7c15 >> 32) * (filter_size * 8) >> 32);
}

static void set_bit(const char *underscore, uint8_t *filter, size_t size)
{
    size_t bit = bit_of(underscore, size);
    filter[bit / 8] |= 1 << bit % 8;
}

void frame_filter_write(struct slice text, uint8_t *filter)
{
    size_t size = frame_filter_size(text.length);
    memset(filter, 0, size);
    size_t at = BEFORE;
    for (; at + WIDE_MASK_BYTES + AFTER <= text.length; at += WIDE_MASK_BYTES)
        for (uint64_t mask = wide_bytes_between(text.data + at, '_', '_'); mask; mask &= mask - 1)
            set_bit(text.data + at + __builtin_ctzll(mask), filter, size);
    for (; at + AFTER < text.length; at++)
        if (text.data[at] == '_')
            set_bit(text.data + at, filter, size);
}

bool frame_filter_admit(struct slice filter, struct slice part)
{
    for (const char *underscore = next_underscore(part, BEFORE); underscore;
         underscore = next_underscore(part, (size_t)(underscore + 1 - part.data))) {
        size_t bit = bit_of(underscore, filter.length);
        if (!(filter.data[bit / 8] >> bit % 8 & 1))
            return false;
    }
    return true;
}
