/* Files by a rough idea of their path. Lists are as in snapshot/files.h, but best first. */
#ifndef SEXTANT_QUERY_FILES_FILE_FINDER_H
#define SEXTANT_QUERY_FILES_FILE_FINDER_H

#include "snapshot/files.h"

enum { FINDER_PATTERN_LIMIT = 200 };

/* Whether `path` has the bytes of `pattern` in order, in any ASCII case; blanks in the pattern
 * are passed over. If so, and `marks` is not NULL, sets one of them for each byte that is used. */
bool finder_matches(const char *pattern, const char *path, bool *marks);

/* At most `limit` such files: those first that the pattern spells out, then those that have it in
 * their own name, unbroken, or at the starts of words. Fails with ERROR_INVALID past
 * FINDER_PATTERN_LIMIT bytes. */
file_vector *query_find_files(struct snapshot *snapshot, const char *pattern, guint limit,
                              GError **error);

#endif
