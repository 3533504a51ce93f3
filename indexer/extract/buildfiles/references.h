/* Text with references such as $(CC) and $(call run,x), which Make and Kconfig share. Private to
 * the scanner. */
#ifndef SEXTANT_EXTRACT_BUILDFILES_REFERENCES_H
#define SEXTANT_EXTRACT_BUILDFILES_REFERENCES_H

#include "extract/buildfiles/nesting.h"

/* Past what the $ at `at` starts, without recording it. */
const char *reference_end(const char *at, const char *end);

/* Records the names in references, and the rest as strings. With `is_deferred`, the text is
 * expanded twice, so $$(NAME) is a reference too. */
void record_expanded(struct nesting *nesting, const char *at, const char *end, bool is_deferred);

#endif
