/* Source text and file names may hold bytes that a terminal would obey. */
#ifndef SEXTANT_UTIL_VISIBLE_H
#define SEXTANT_UTIL_VISIBLE_H

#include "util/slice.h"

#include <glib.h>

/* Appends `text`, with \xNN for each byte of a control character other than a tab, of a
 * character that reorders text, and of whatever is not UTF-8. */
void visible_append(GString *out, struct slice text);

#endif
