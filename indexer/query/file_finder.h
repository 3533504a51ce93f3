/* Files by a rough idea of their path. Lists are as in query/files.h, but best first. */
#ifndef SEXTANT_QUERY_FILE_FINDER_H
#define SEXTANT_QUERY_FILE_FINDER_H

#include "query/files.h"

enum { FINDER_PATTERN_LIMIT = 200 };

/* Whether `path` has the bytes of `pattern` in order, in any ASCII case; blanks in the pattern
 * are passed over. If so, and `marks` is not NULL, sets one of them for each byte that is used. */
bool finder_matches(const char *pattern, const char *path, bool *marks);

/* At most `limit` such files: those first that have the pattern in their own name, unbroken, or
 * at the starts of words. Fails with ERROR_INVALID past FINDER_PATTERN_LIMIT bytes. */
GArray *query_find_files(struct query *query, const char *pattern, guint limit, GError **error);

/* What an #include of `name` in the file `from` may mean. If `is_quoted` and the file's own folder
 * has it, that alone; else the paths that end in it, nearest to `from` first. */
GArray *query_included_files(struct query *query, const char *from, const char *name,
                             bool is_quoted, guint limit, GError **error);

#endif
