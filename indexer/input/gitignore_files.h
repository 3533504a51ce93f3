/* Applies git's ignore files without git. Private to input/. */
#ifndef SEXTANT_INPUT_GITIGNORE_FILES_H
#define SEXTANT_INPUT_GITIGNORE_FILES_H

#include "util/error.h"

/* Does as git_list_ignored for `folder` of the work tree at `top`, as if no file were tracked.
 * Fails if a file of rules cannot be read, or git's configuration may add to the rules. */
bool gitignore_files_list(const char *top, const char *folder, const char *prefix,
                          GHashTable *paths, GError **error);

#endif
