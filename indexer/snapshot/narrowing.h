/* Snapshots of some projects or languages only. In a narrowed snapshot, questions about the whole
 * index see only the chosen files; a file or folder that is asked for by name is still found. */
#ifndef SEXTANT_SNAPSHOT_NARROWING_H
#define SEXTANT_SNAPSHOT_NARROWING_H

#include "snapshot/snapshot.h"

/* The top-level folders of an index that was made with --projects, in bytewise order; none for any
 * other index. The caller frees them with g_strfreev; NULL is failure. */
char **snapshot_projects(struct snapshot *snapshot, GError **error);

/* Another snapshot, which lasts until snapshot_end. Each list ends with NULL; one that is NULL or
 * empty chooses all. An item of `projects` may be a list with commas. Fails with ERROR_INVALID on
 * a name that is no project's or no language's. */
struct snapshot *snapshot_narrow(struct snapshot *snapshot, const char *const *projects,
                                 const char *const *types, GError **error);

/* The snapshot without any narrowing. What a name means depends on files that are not shown. */
struct snapshot *snapshot_whole(const struct snapshot *snapshot);

bool snapshot_admits(const struct snapshot *snapshot, const struct indexed_file *file);

#endif
