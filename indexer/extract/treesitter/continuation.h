/* Python ignores indentation inside brackets, but its grammar ends a block at a continuation line
 * that is indented less than the block. Private to the engine. */
#ifndef SEXTANT_EXTRACT_TREESITTER_CONTINUATION_H
#define SEXTANT_EXTRACT_TREESITTER_CONTINUATION_H

#include "extract/treesitter/marks.h"

/* A copy of `text`, as long and owned by the caller, with blanks for the line ends and comments
 * between matching brackets. Appends a mark for each of those comments. */
char *continuation_join(struct slice text, mark_vector *marks);

#endif
