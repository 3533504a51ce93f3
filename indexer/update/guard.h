/* Keeps a failed mount from emptying the index. Private to update/. */
#ifndef SEXTANT_UPDATE_GUARD_H
#define SEXTANT_UPDATE_GUARD_H

#include "input/walk.h"
#include "store/writing/writer.h"

/* Why a run over `tree` has no file to index. The caller owns the text. */
char *guard_explain_empty(const char *root, const struct tree *tree,
                          const struct publication *publication);

/* Fails if `publication` would drop the last file of the tree or, with `has_projects`, the last of
 * a project whose folder is still there. */
bool guard_check(const char *root, bool has_projects, const struct tree *tree,
                 const file_state_vector *known, const struct publication *publication,
                 GError **error);

/* A shard and a merge see only part of what that needs, so they do it in two steps. The first lists
 * the projects that would count as lost, as in struct shard_manifest; the caller owns the text. The
 * second accepts NULL. */
char *guard_empty_projects(const char *root, const struct tree *tree);
bool guard_check_empty_projects(const char *projects, const file_state_vector *known,
                                GError **error);

#endif
