/* Which index a command means. */
#ifndef SEXTANT_CLI_INDEX_LOCATION_H
#define SEXTANT_CLI_INDEX_LOCATION_H

#include "base/error.h"

/* `db_option` (NULL if not given), else $SEXTANT_DB, else the nearest .sextant/index.db at or
 * above the working directory. A path that was named need not exist. The caller frees the result;
 * NULL is failure, with ERROR_NO_INDEX where the search found nothing. */
char *index_locate(const char *db_option, GError **error);

/* The same for a command that may create the index: `tree`, unless NULL, stands in for the
 * search, and a search that finds nothing gives the place in the working directory.
 * `*default_root`, which the caller frees, is the tree to index if the index remembers none. */
char *index_locate_for_update(const char *db_option, const char *tree, char **default_root,
                              GError **error);

#endif
