/* Lines that a backslash continues, as Make and Kconfig have them. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_LOGICAL_LINES_H
#define SEXTANT_EXTRACT_BUILDFILES_LOGICAL_LINES_H

#include "facts/analysis.h"

/* The first line end from `at` on that no backslash escapes, or the end of the text. */
const char *find_logical_line_end(const struct analysis *analysis, const char *at);

/* Appends `text` with one space for each run of white space and continuations. */
void append_on_one_line(GString *out, struct slice text);

#endif
