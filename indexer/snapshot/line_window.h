/* The part of a long line that is worth showing. */
#ifndef SEXTANT_SNAPSHOT_LINE_WINDOW_H
#define SEXTANT_SNAPSHOT_LINE_WINDOW_H

#include "snapshot/source.h"

/* Offsets into the text of a line. */
struct line_window {
    size_t start, end;
};

/* At most `limit` bytes of `line` around a hit on it, cut between characters: all of a line that
 * is no longer than that. Without a hit, its start. */
struct line_window line_window_around(struct line line, const struct hit *hit, size_t limit);

#endif
