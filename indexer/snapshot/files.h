/* The files and folders of the index. */
#ifndef SEXTANT_SNAPSHOT_FILES_H
#define SEXTANT_SNAPSHOT_FILES_H

#include "snapshot/snapshot.h"
#include "store/file.h"
#include "store/records/block.h"

/* Lists of files are in bytewise order of path. The caller owns the vector, and the paths last
 * until snapshot_end. NULL is failure. */

/* A list of the one file at `path`, or an empty list. */
file_vector *snapshot_file(struct snapshot *snapshot, const char *path, GError **error);

/* Every file whose path starts with `prefix`; "" gives all. */
file_vector *snapshot_files(struct snapshot *snapshot, const char *prefix, GError **error);

/* The files that use `word` in one of the ways in `flags` (enum word_flag); these alone are in no
 * order. */
file_vector *snapshot_files_with_word(struct snapshot *snapshot, const char *word, unsigned flags,
                                      GError **error);

/* The same, but none at all if more than `limit` distinct texts have it. */
file_vector *snapshot_files_with_rare_word(struct snapshot *snapshot, const char *word,
                                           unsigned flags, size_t limit, GError **error);

/* The index's postings of `word`, which know no overlay or narrowing. Borrowed until the snapshot
 * is next asked for a word; NULL is failure. */
const posting_vector *snapshot_postings(struct snapshot *snapshot, const char *word,
                                        GError **error);

/* The files that use a name in code in one of those ways, also where only the compiler knows it,
 * as when a macro pastes it together. */
file_vector *snapshot_files_with_name(struct snapshot *snapshot, const char *name, unsigned flags,
                                      GError **error);

/* What `folder` ("" for the root; no trailing slash) holds directly. The path of a subfolder
 * ends in a slash, and its other fields are zero. Empty if there is no such folder. */
file_vector *snapshot_folder(struct snapshot *snapshot, const char *folder, GError **error);

/* Whether `path` passes a path filter: a prefix from the root or, if it holds *, ? or [, a glob
 * for the path or a folder above it. In a glob, * crosses slashes. */
bool path_filter_matches(const char *filter, const char *path);

/* Whether it matches none of the filters that start with '!', and one of the others if there are
 * any. `filters` ends with NULL, or is NULL. */
bool path_filters_pass(const char *const *filters, const char *path);

/* Drops the files that do not. */
void files_keep_paths(file_vector *files, const char *const *filters);

/* Drops the files that a narrowed snapshot leaves out. */
void files_keep_admitted(const struct snapshot *snapshot, file_vector *files);

/* Sorts files by path, and keeps one of each with the flags of all. */
void files_unite(file_vector *files);

/* A string that is greater than any path that starts with `prefix`. The caller owns it. */
GString *end_of_prefix(const char *prefix);

/* Those whose paths start most like `from` come first. */
void files_sort_by_nearness(file_vector *files, const char *from);

#endif
