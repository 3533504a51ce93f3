/* Verifies a whole index: all that it holds, not only the current generation. */
#ifndef SEXTANT_STORE_WRITING_CHECK_H
#define SEXTANT_STORE_WRITING_CHECK_H

#include "store/store.h"

struct check_totals {
    int64_t files, contents, postings;
};

/* Fails with ERROR_CORRUPT at the first damage. What a killed run leaves behind is none. Nothing
 * may change meanwhile, so the caller is within store_begin or holds the writer's lock. */
bool store_check(struct store *store, struct check_totals *totals, GError **error);

/* As much of that as takes milliseconds: every page of a small index, and of a large one the pages
 * where each search starts. */
bool store_check_briefly(struct store *store, GError **error);

/* As store_check, for the imports beside the index, if it has any. Rebuilding does not mend those.
 */
bool store_check_imports(struct store *store, GError **error);

#endif
