/* The index as a whole. */
#ifndef SEXTANT_QUERY_FILES_STATUS_H
#define SEXTANT_QUERY_FILES_STATUS_H

#include "config/settings.h"
#include "snapshot/snapshot.h"
#include "store/entity_tables.h"
#include "store/status.h"
#include "store/writing/check.h"
#include "util/stamp.h"

bool query_status(struct snapshot *snapshot, struct index_status *status, GError **error);

/* The caller clears `status`, even after a failure. */
bool query_precision_status(struct snapshot *snapshot, struct precision_status *status,
                            GError **error);

/* struct file_problem, in order of path. The caller owns the array; NULL is failure. */
file_problem_vector *query_problems(struct snapshot *snapshot, GError **error);

/* Verifies the whole index and its imports. Fails with ERROR_CORRUPT at the first damage. */
bool query_check(struct snapshot *snapshot, struct check_totals *totals, GError **error);

/* The part of that which takes milliseconds, for the index alone. */
bool query_check_briefly(struct snapshot *snapshot, GError **error);

/* Writes the generation that is current now as an index of its own, in one file, and pauses. */
bool query_snapshot(struct snapshot *snapshot, const char *path, GPtrArray *replaced_imports,
                    GError **error);

/* What the last whole run warned of. The caller frees it with g_strfreev; NULL is failure. */
char **query_warnings(struct snapshot *snapshot, GError **error);

#endif
