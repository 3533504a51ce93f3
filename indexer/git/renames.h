/* The name that a file had before the commit that gave it its present one. */
#ifndef SEXTANT_GIT_RENAMES_H
#define SEXTANT_GIT_RENAMES_H

#include "git/repository.h"

/* `commit` has the file `name`, and `parent` has not. Sets `*old_name`, which the caller owns, to
 * its name in `parent`; or to NULL if it is new, or a copy of a file that stays. */
bool rename_source(const struct repository *repository, const char *parent, const char *commit,
                   const char *name, int64_t deadline, char **old_name, GError **error);

#endif
