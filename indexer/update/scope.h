/* The part of a tree that an update of single paths looks at. Private to update/. */
#ifndef SEXTANT_UPDATE_SCOPE_H
#define SEXTANT_UPDATE_SCOPE_H

#include "store/writing/writer.h"

/* Gives those of the absolute `paths` that lie below `root`, relative to it. A path that leads
 * through links also counts under its real name. The caller frees the result with g_strfreev. */
char **scope_paths(const char *root, const char *const *paths);

/* Fails unless each of `paths` lies below the root of the index, where that has one yet. */
bool scope_check(const char *index_path, const char *const *paths, GError **error);

/* As writer_current_files, for the files at or below the paths of `scope`. */
bool scope_known_files(struct store *store, char **scope, file_state_vector *files,
                       GStringChunk *strings, GError **error);

#endif
