/* Which lines of one text are still there in another, found in linear time and without git.
 *
 * A line that each text has once is the same line, and so are equal neighbours of such a pair.
 * Blanks at either end of a line count for nothing. */
#ifndef SEXTANT_QUERY_EDITOR_LINE_PAIRS_H
#define SEXTANT_QUERY_EDITOR_LINE_PAIRS_H

#include "base/slice.h"
#include "history/diff.h"

struct line_pairs;

/* Keeps neither text. The caller owns the result. */
struct line_pairs *line_pairs_new(struct slice old, struct slice new);
void line_pairs_free(struct line_pairs *pairs); /* accepts NULL */

/* Where the byte at `offset` of one text is in the other; NONE if its line is not there. */
uint32_t line_pairs_carry(const struct line_pairs *pairs, enum side from, uint32_t offset);

#endif
