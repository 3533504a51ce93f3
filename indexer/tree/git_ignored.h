/* What git ignores in a work tree. Git itself is asked, so that every kind of ignore file counts
 * and no tracked file is ever left out. */
#ifndef SEXTANT_TREE_GIT_IGNORED_H
#define SEXTANT_TREE_GIT_IGNORED_H

#include "base/error.h"

/* Whether `folder` (absolute) is a work tree's top, or lies below one. */
bool git_is_in_work_tree(const char *folder);

/* Adds to the set `paths`, which takes ownership, the untracked files and folders under `folder`
 * that git ignores, each after `prefix` and with no trailing slash. `only`, which ends with NULL,
 * confines that to some paths from `folder`; NULL does not. */
bool git_list_ignored(const char *folder, const char *prefix, const char *const *only,
                      GHashTable *paths, GError **error);

/* The rule that ignores `path` (absolute), for a message. The caller owns it. */
char *git_explain_ignored(const char *path);

#endif
