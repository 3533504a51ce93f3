/* Finds the files in which a profile's lines do not fit the text, so that it was recorded on
 * another. A line does not fit if it holds no code, or lies outside its frame's function and all
 * that the compiler could have inlined there. */
#ifndef SEXTANT_MEASURE_IMPORT_MISPLACED_H
#define SEXTANT_MEASURE_IMPORT_MISPLACED_H

#include "measure/import/attribution.h"

/* Adds such files to `attribution->stale`, and charges their frames by name alone. */
bool drop_misplaced_lines(struct import_builder *builder, const struct samples *samples,
                          struct attribution *attribution, GError **error);

#endif
