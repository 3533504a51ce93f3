/* The characters that a regular expression takes for the same when it ignores case. */
#ifndef SEXTANT_QUERY_TEXT_CASE_VARIANTS_H
#define SEXTANT_QUERY_TEXT_CASE_VARIANTS_H

#include <glib.h>

/* Adds each to `variants` as a string that the array must free. ASCII letters come as capitals
 * only, since the index folds those itself. */
void case_variants_add(GPtrArray *variants, gunichar character);

#endif
