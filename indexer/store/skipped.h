/* The files that a run met and did not index. */
#ifndef SEXTANT_STORE_SKIPPED_H
#define SEXTANT_STORE_SKIPPED_H

#include "store/status.h"
#include "store/store.h"

/* Those with a path from `from` up to but not `to`, in order. The caller owns the list; NULL is
 * failure. */
file_problem_vector *store_skipped(struct store *store, struct slice from, struct slice to,
                                   GError **error);

#endif
