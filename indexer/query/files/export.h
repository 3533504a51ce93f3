/* The whole index as plain tables, for questions that only SQL can ask. */
#ifndef SEXTANT_QUERY_FILES_EXPORT_H
#define SEXTANT_QUERY_FILES_EXPORT_H

#include "snapshot/snapshot.h"

struct export_totals {
    int64_t files, occurrences;
};

/* Writes a SQLite file at `path`, whole or not at all. Fails with ERROR_FOREIGN if something
 * other than an earlier export is there. */
bool query_export(struct snapshot *snapshot, const char *path, struct export_totals *totals,
                  GError **error);

#endif
