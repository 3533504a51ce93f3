/* The repositories that the last run found, each with the commit that it had checked out. */
#ifndef SEXTANT_QUERY_FILES_REPOSITORIES_H
#define SEXTANT_QUERY_FILES_REPOSITORIES_H

#include "git/repository.h"
#include "snapshot/snapshot.h"

/* struct repository *, each after any that holds it. The caller owns the array; NULL is failure. */
GPtrArray *query_repositories(struct snapshot *snapshot, GError **error);

/* The same, but fails with HISTORY_ABSENT if there is none. */
GPtrArray *query_require_repositories(struct snapshot *snapshot, GError **error);

/* The folder of the innermost one around `path`, as in struct repository; NULL if there is none or
 * it is private. Borrowed until snapshot_end. Runs no git. */
const char *query_repository_folder(struct snapshot *snapshot, const char *path);

/* Whether a file, or a folder with its slash, is in one. Runs no git. */
bool query_has_history(struct snapshot *snapshot, const char *path);

/* The innermost one around `path`, with a head; the caller owns it. Pauses the query, since git
 * is about to run. Fails with HISTORY_ABSENT if there is none. */
struct repository *query_repository_of(struct snapshot *snapshot, const char *path,
                                       int64_t deadline, GError **error);

#endif
