/* Which files include a file. With no build the search path is unknown, so an #include may mean
 * any file whose path ends as written. */
#ifndef SEXTANT_QUERY_MACROS_INCLUSIONS_H
#define SEXTANT_QUERY_MACROS_INCLUSIONS_H

#include "query/source.h"

/* The files that have the longest word of the file's name in a string or an #include, in order of
 * path: all its includers are among them. The caller owns the list; NULL is failure. */
GArray *query_possible_includers(struct query *query, const char *path, GError **error);

/* The offset of the first #include at or after `from` that may mean `path`, or NONE. */
uint32_t source_next_inclusion(struct source *source, const char *path, uint32_t from);

/* For a definition in a header that is included only under #if: the condition, with || between
 * those of several includers. Else "". Borrowed; a failure shows in source_check. */
const char *source_included_if(struct source *source, const struct hit *hit);

#endif
