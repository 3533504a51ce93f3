/* The list of what a file defines, beside its listing. */
#ifndef SEXTANT_WEB_HTML_OUTLINE_H
#define SEXTANT_WEB_HTML_OUTLINE_H

#include "snapshot/source.h"

/* Writes nothing for a file without definitions. A function's entry has its first and last line,
 * from which a script tells the function in view. */
void outline_write(GString *out, struct source *source);

#endif
