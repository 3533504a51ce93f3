/* Whether the index's rules leave out a path that need not exist, such as a file's earlier name. */
#ifndef SEXTANT_QUERY_FILES_LEFT_OUT_H
#define SEXTANT_QUERY_FILES_LEFT_OUT_H

#include "git/repository.h"
#include "snapshot/snapshot.h"

/* Sets `*reason` to why the file `name` of `repository` is left out, or to NULL if it is not. The
 * reason is static, and ends a sentence about a name: "that git ignores". */
bool query_why_left_out(struct snapshot *snapshot, const struct repository *repository,
                        const char *name, int64_t deadline, const char **reason, GError **error);

#endif
