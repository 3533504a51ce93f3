/* The files and folders of the index. */
#ifndef SEXTANT_QUERY_FILES_H
#define SEXTANT_QUERY_FILES_H

#include "query/query.h"
#include "store/file.h"

/* Lists of files are GArrays of struct indexed_file, in bytewise order of path. The caller owns
 * the array, and g_array_unref frees the paths too. NULL is failure. */

/* A list of the one file at `path`, or an empty list. */
GArray *query_file(struct query *query, const char *path, GError **error);

/* Every file whose path starts with `prefix`; "" gives all. */
GArray *query_files(struct query *query, const char *prefix, GError **error);

/* The files that use `word` in one of the ways in `flags` (enum word_flag); these alone are in no
 * order. */
GArray *query_files_with_word(struct query *query, const char *word, unsigned flags,
                              GError **error);

/* The same, but none at all if more than `limit` distinct texts have it. */
GArray *query_files_with_rare_word(struct query *query, const char *word, unsigned flags,
                                   size_t limit, GError **error);

/* What `folder` ("" for the root; no trailing slash) holds directly. The path of a subfolder
 * ends in a slash, and its other fields are zero. Empty if there is no such folder. */
GArray *query_folder(struct query *query, const char *folder, GError **error);

/* Whether `path` passes a path filter: a prefix from the root or, if it holds *, ? or [, a glob
 * for the path or a folder above it. In a glob, * crosses slashes. */
bool query_path_matches(const char *filter, const char *path);

/* Whether it passes one of `filters`, which ends with NULL. No filters pass all. */
bool query_path_passes(const char *const *filters, const char *path);

/* Drops the files that do not. */
void query_keep_paths(GArray *files, const char *const *filters);

/* Until query_end, questions about the whole index see only the files in these languages. `types`
 * ends with NULL; none means all. Fails with ERROR_INVALID on a name that is no language's. */
bool query_choose_types(struct query *query, const char *const *types, GError **error);

#endif
