/* What an import keeps of the text that was measured, so that it can be compared with a later one.
 * Comments, blank lines and blanks at a line's end count for nothing. */
#ifndef SEXTANT_MEASURE_FINGERPRINT_H
#define SEXTANT_MEASURE_FINGERPRINT_H

#include "snapshot/source.h"
#include "store/records/import_records.h"

/* Fills an empty fingerprint, which the caller releases. */
void fingerprint_take(struct fingerprint *fingerprint, struct source *source);

/* Whether the line exists, and holds more than a comment. */
bool fingerprint_has_code(const struct fingerprint *fingerprint, uint32_t line);

bool fingerprints_have_same_code(const struct fingerprint *a, const struct fingerprint *b);

#endif
