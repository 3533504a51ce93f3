#include "store/joints.h"

#include <glib.h>

enum { BEFORE = 2, AFTER = 3 };

/* The first underscore from `at` on that has a whole joint in `text`, or NULL. */
static const char *next_joint(struct slice text, size_t at)
{
    return at + AFTER < text.length ? memchr(text.data + at, '_', text.length - AFTER - at) : NULL;
}

static size_t bit_of(const char *joint, size_t filter_size)
{
    uint32_t first;
    uint16_t last;
    memcpy(&first, joint - BEFORE, sizeof first);
    memcpy(&last, joint + AFTER - 1, sizeof last);
    uint64_t folded =
        (GUINT32_FROM_LE(first) | (uint64_t)GUINT16_FROM_LE(last) << 32) | 0x202020202020;
    return (size_t)((folded * 0x9e3779b97f4a7c15 >> 32) * (filter_size * 8) >> 32);
}

void joints_write(struct slice text, uint8_t *filter)
{
    size_t size = joints_size(text.length);
    memset(filter, 0, size);
    for (const char *joint = next_joint(text, BEFORE); joint;
         joint = next_joint(text, (size_t)(joint + 1 - text.data))) {
        size_t bit = bit_of(joint, size);
        filter[bit / 8] |= 1 << bit % 8;
    }
}

bool joints_admit(struct slice filter, struct slice part)
{
    for (const char *joint = next_joint(part, BEFORE); joint;
         joint = next_joint(part, (size_t)(joint + 1 - part.data))) {
        size_t bit = bit_of(joint, filter.length);
        if (!(filter.data[bit / 8] >> bit % 8 & 1))
            return false;
    }
    return true;
}
