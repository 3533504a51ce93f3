/* How much of a file is code. */
#ifndef SEXTANT_QUERY_FILES_CODE_LINES_H
#define SEXTANT_QUERY_FILES_CODE_LINES_H

#include "snapshot/source.h"

/* The lines of a loaded file that hold more than blanks and comments. */
uint32_t code_lines_count(struct source *source);

#endif
