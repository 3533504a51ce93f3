/* Where the lines of a text are after an edit. Blanks at either end of a line count for nothing. */
#ifndef SEXTANT_SNAPSHOT_LINE_MAP_H
#define SEXTANT_SNAPSHOT_LINE_MAP_H

#include "util/slice.h"
#include "util/vector.h"

#include <stdint.h>

struct moved_line {
    uint32_t old_start, new_start, length;
};
DEFINE_VECTOR(line_map, struct moved_line)

/* The caller owns the result. It is empty if git, which compares the texts, cannot be run. */
line_map *line_map_between(struct slice old, struct slice new);

/* Where the byte at `offset` of the old text is in the new; NONE if its line has changed. */
uint32_t line_map_carry(const line_map *map, uint32_t offset);

#endif
