/* Between the paths of the index, which start at the root, and those that a user types and reads.
 */
#ifndef SEXTANT_CLI_OUTPUT_PATHS_H
#define SEXTANT_CLI_OUTPUT_PATHS_H

#include "snapshot/files.h"

/* The file that `typed` names, relative to the working directory, else to the root: a list of
 * one, as snapshot_file gives. NULL is failure, with ERROR_NOT_FOUND if the index lacks the file.
 */
file_vector *paths_find_file(struct snapshot *snapshot, const char *typed, GError **error);

/* The same for a file or a folder, whose path then ends in a slash; "" for the root and for NULL.
 * The caller frees the path. */
char *paths_find_place(struct snapshot *snapshot, const char *typed, GError **error);

/* Refuses to have a command write at `typed` if the index keeps that name for a file beside it. */
bool paths_check_output(const struct snapshot *snapshot, const char *typed, GError **error);

/* For a reader on another machine: until snapshot_end, paths are taken and shown from the root
 * alone, and nothing is told of the files that the index lacks. */
void paths_keep_to_index(struct snapshot *snapshot);
bool paths_are_kept_to_index(const struct snapshot *snapshot);

/* The root and the working directory, with links resolved and a slash at the end. Both are NULL
 * if either is absent. */
struct viewpoint {
    char *root, *working;
};

struct viewpoint viewpoint_of(const struct snapshot *snapshot);
void viewpoint_clear(struct viewpoint *viewpoint);

/* Replaces the contents of `out` with the way to an indexed `path` from the working directory. */
void viewpoint_path(const struct viewpoint *viewpoint, const char *path, GString *out);

#endif
