/* Where lines start and end. LF, CRLF and a lone CR each end one. */
#ifndef SEXTANT_UTIL_LINES_H
#define SEXTANT_UTIL_LINES_H

#include "util/slice.h"

#include <stdint.h>

/* The length of a UTF-8 byte order mark at the start of `text`, or 0. */
static inline size_t bom_length(struct slice text)
{
    return slice_starts_with(text, slice_of("\xef\xbb\xbf")) ? 3 : 0;
}

/* The number of line ends. A CR at the very end counts as one. */
uint32_t line_end_count(struct slice text);

/* The offset of the line end at or after `offset`, or the length of the text. */
size_t line_end_from(struct slice text, size_t offset);

/* The offset just past that line end. */
size_t next_line_from(struct slice text, size_t offset);

#endif
