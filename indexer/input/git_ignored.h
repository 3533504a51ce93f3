/* What git ignores in a work tree. Git itself is asked, so that every kind of ignore file counts
 * and no tracked file is left out. Where it cannot answer, the rules still count. */
#ifndef SEXTANT_INPUT_GIT_IGNORED_H
#define SEXTANT_INPUT_GIT_IGNORED_H

#include "util/error.h"

/* Adds to the set `paths`, which takes ownership, the untracked files and folders under `folder`
 * (absolute) that git ignores, each after `prefix` and with no trailing slash. Outside a work tree
 * there are none. `only`, which ends with NULL, may confine that to some paths from `folder`.
 *
 * If it is not known which files are tracked, none is taken to be, and `*warning`, which the caller
 * owns, says why. Fails if the rules themselves cannot be learnt, or git_is_shortage holds. */
bool git_list_ignored(const char *folder, const char *prefix, const char *const *only,
                      GHashTable *paths, char **warning, GError **error);

/* The rule that ignores `path` (absolute), for a message. The caller owns it. */
char *git_explain_ignored(const char *path);

/* Whether a walk of `folder` would leave out `path` as ignored. Both are absolute. */
bool git_ignores_below(const char *folder, const char *path, bool *answer, GError **error);

#endif
