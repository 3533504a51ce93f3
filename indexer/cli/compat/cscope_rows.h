/* A row of cscope's answer: PATH CONTEXT LINE TEXT. */
#ifndef SEXTANT_CLI_COMPAT_CSCOPE_ROWS_H
#define SEXTANT_CLI_COMPAT_CSCOPE_ROWS_H

#include "query/source.h"

/* Appends all but the text and the line end. A `context` of NULL data is written <global>. */
void cscope_row_start(GString *rows, const char *path, struct slice context, uint32_t line);

/* Appends the rest of a row: `text` as it is. */
void cscope_row_end(GString *rows, struct slice text);

/* Appends a whole row for the line of a hit, which goes without its comments and with single
 * blanks.
 */
void cscope_row_of_code(GString *rows, const char *path, struct slice context,
                        struct source *source, const struct hit *hit);

#endif
