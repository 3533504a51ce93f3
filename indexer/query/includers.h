/* The lines that include a file, by an expression for its name as they write it. */
#ifndef SEXTANT_QUERY_INCLUDERS_H
#define SEXTANT_QUERY_INCLUDERS_H

#include "query/source.h"
#include "query/text/regex.h"

/* The files that may have such a line, as query_files lists them. */
GArray *includers_files(struct query *query, const char *expression, bool ignores_case,
                        GError **error);

/* Replaces the contents of `hits` with the included names of a loaded file that match, without
 * their quotes or angles. Fails with ERROR_INVALID if the expression takes too many steps. */
bool includers_hits(const struct regex *regex, struct source *source, GArray *hits, GError **error);

#endif
