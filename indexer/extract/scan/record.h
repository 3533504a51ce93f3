/* Adds facts to an analysis, for the readers of languages other than C. Names and spans must come
 * in order of offset. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_RECORD_H
#define SEXTANT_EXTRACT_SCAN_RECORD_H

#include "extract/scan/literals.h"
#include "extract/scan/text.h"

/* Records the name that is `written`, and returns it until the next one is recorded. With
 * record_name_as it is known as `name`, which is copied. Either way, a search finds the words of
 * what is written. */
struct occurrence *record_name(struct analysis *analysis, struct slice written, enum role role,
                               enum kind kind);
struct occurrence *record_name_as(struct analysis *analysis, struct slice written,
                                  struct slice name, enum role role, enum kind kind);

/* Literal text, as a string without the white space around it. */
void record_text(struct analysis *analysis, const char *start, const char *end);

/* Code whose words are no names, but that a search finds. */
void record_keyword(struct analysis *analysis, struct slice code);

/* Starts the region of the definition of `name`, and returns its index. That of a macro starts
 * after the name, and any other at `start`. It ends with the name until it is extended. */
uint32_t region_begin(struct analysis *analysis, const char *start, const struct occurrence *name);

/* Accepts NONE. */
void region_extend(struct analysis *analysis, uint32_t region, const char *end);

#endif
