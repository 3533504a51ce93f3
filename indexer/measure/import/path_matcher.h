/* Finds the files of the tree that a path from another machine or a build folder may mean. */
#ifndef SEXTANT_MEASURE_IMPORT_PATH_MATCHER_H
#define SEXTANT_MEASURE_IMPORT_PATH_MATCHER_H

#include "snapshot/files.h"

struct path_match {
    GPtrArray *files; /* const struct indexed_file: those with the longest common suffix */
    unsigned parts;   /* the length of that suffix; UINT_MAX where the path names the very file */
    bool is_whole;    /* the suffix is all of one path or the other */
    char *checkout;   /* the folder before that suffix; NULL where the path tells of none */
    const char *rejected; /* a file that it ends like, but was found not to be; or NULL */
};

struct path_matcher;

/* Fails unless each of `maps`, which ends with NULL or is NULL, reads FROM=TO. */
bool path_maps_check(const char *const *maps, GError **error);

/* The maps have been checked. NULL is failure. */
struct path_matcher *path_matcher_new(struct snapshot *snapshot, const char *const *maps,
                                      GError **error);
void path_matcher_free(struct path_matcher *matcher); /* accepts NULL */

/* Borrowed from the matcher. With `may_be_base_name`, a lone name is not taken to be in the root.
 */
const struct path_match *path_matcher_find(struct path_matcher *matcher, const char *path,
                                           bool may_be_base_name);

/* Learns from all of `paths`, which ends with NULL, where the tree was checked out. Those that lie
 * elsewhere, as a dependency's do, match nothing from then on. */
void path_matcher_survey(struct path_matcher *matcher, const char *const *paths,
                         bool may_be_base_names);

#endif
