/* Tells the programs and libraries that were built from the tree from the others, whose functions
 * may merely share a name with the tree's. The evidence is how many of their names it defines. */
#ifndef SEXTANT_MEASURE_IMPORT_OBJECTS_H
#define SEXTANT_MEASURE_IMPORT_OBJECTS_H

#include "measure/readers/samples.h"

/* `is_defined` has an item for each string of the samples. The result has one for each value of a
 * site's `object`, and the caller frees it. */
bool *find_foreign_objects(const struct samples *samples, const bool *is_defined);

#endif
