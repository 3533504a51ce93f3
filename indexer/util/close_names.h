/* What to offer for a name that is none of a short list. */
#ifndef SEXTANT_UTIL_CLOSE_NAMES_H
#define SEXTANT_UTIL_CLOSE_NAMES_H

#include <glib.h>

/* "choose from a, b", or of a longer list "the closest are a, b". `names` holds at least one
 * string, and is put in order; of equally close ones the earlier wins. The caller owns the text. */
char *close_names(GPtrArray *names, const char *typed);

#endif
