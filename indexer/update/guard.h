/* Keeps a failed mount from emptying the index. Private to update/. */
#ifndef SEXTANT_UPDATE_GUARD_H
#define SEXTANT_UPDATE_GUARD_H

#include "input/walk.h"
#include "store/writer.h"

/* Why a run over `tree` has no file to index. The caller owns the text. */
char *guard_explain_empty(const char *root, const struct tree *tree,
                          const struct publication *publication);

/* Fails if `publication` would drop the last file of the tree or, with `has_projects`, the last of
 * a project whose folder is still there. */
bool guard_check(const char *root, bool has_projects, const struct tree *tree,
                 const file_state_vector *known, const struct publication *publication,
                 GError **error);

#endif
