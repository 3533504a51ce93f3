/* The index as a whole. */
#ifndef SEXTANT_QUERY_STATUS_H
#define SEXTANT_QUERY_STATUS_H

#include "base/settings.h"
#include "base/stamp.h"
#include "query/query.h"
#include "store/check.h"
#include "store/status.h"
#include "store/views.h"

bool query_status(struct query *query, struct index_status *status, GError **error);

/* The caller clears `status`, even after a failure. */
bool query_precision_status(struct query *query, struct precision_status *status, GError **error);

/* struct file_problem, in order of path. The caller owns the array; NULL is failure. */
GArray *query_problems(struct query *query, GError **error);

/* Fills the empty `settings`, which the caller clears, with those that the index was made with. */
bool query_settings(struct query *query, struct settings *settings, GError **error);

/* Lets query_begin open an index whose first run has not finished, at generation 0. */
void query_admit_unfinished(struct query *query);

/* Verifies the whole index and its imports. Fails with ERROR_CORRUPT at the first damage. */
bool query_check(struct query *query, struct check_totals *totals, GError **error);

/* The part of that which takes milliseconds, for the index alone. */
bool query_check_briefly(struct query *query, GError **error);

/* Of the file that has the index's path now; all zero if none has. */
struct stamp query_stamp(const struct query *query);

/* Writes the generation that is current now as an index of its own, in one file, and pauses. */
bool query_snapshot(struct query *query, const char *path, GPtrArray *replaced_imports,
                    GError **error);

#endif
