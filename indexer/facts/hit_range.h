/* A range of a file whose hits are few enough to hold at once. A hit takes 80 bytes, and a file may
 * have one in every two, so whoever wants them all takes them a range at a time:
 *
 *     for (struct hit_range range = source_ranges(source); hit_range_next(&range);)
 *         source_hits_in(source, &range, hits);
 *
 * A function that is given a range may bring its end forward. Most files are one range. */
#ifndef SEXTANT_FACTS_HIT_RANGE_H
#define SEXTANT_FACTS_HIT_RANGE_H

#include "facts/hit.h"

#include <glib.h>

struct hit_range {
    uint32_t start, end; /* `end` is NONE for all the rest */
    guint limit;         /* about so many hits at most */
};

#define HIT_RANGE_WHOLE ((struct hit_range){0, NONE, G_MAXUINT})

/* Moves on to all that follows; false if nothing does. */
static inline bool hit_range_next(struct hit_range *range)
{
    range->start = range->end;
    range->end = NONE;
    return range->start != NONE;
}

static inline bool hit_range_holds(const struct hit_range *range, uint32_t offset)
{
    return offset >= range->start && offset < range->end;
}

/* Drops from `hits`, an array of struct hit, those that start outside. */
static inline void hit_range_filter(const struct hit_range *range, hit_vector *hits)
{
    struct hit *all = hits->items;
    guint kept = 0;
    for (size_t i = 0; i < hits->count; i++)
        if (hit_range_holds(range, all[i].offset))
            all[kept++] = all[i];
    hits->count = kept;
}

#endif
