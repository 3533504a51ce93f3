/* Questions that read all the files of a lookup before any is shown. */
#ifndef SEXTANT_QUERY_SYMBOLS_LOOKUP_ORDER_H
#define SEXTANT_QUERY_SYMBOLS_LOOKUP_ORDER_H

#include "query/symbols/lookup.h"

/* The files of a lookup, by their hottest hit among those in `states` (as for source_keep_covered).
 * The caller owns the array, which borrows the paths; NULL is failure. */
file_vector *lookup_files_by_heat(struct lookup *lookup, struct snapshot *snapshot, unsigned states,
                                  GError **error);

/* If `request` asks for writes, counts the other uses that take the address, and so may write. */
bool lookup_count_escapes(struct snapshot *snapshot, const struct lookup_request *request,
                          size_t *count, GError **error);

#endif
