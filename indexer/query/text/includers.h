/* The lines that include a file, by an expression for its name as they write it. */
#ifndef SEXTANT_QUERY_TEXT_INCLUDERS_H
#define SEXTANT_QUERY_TEXT_INCLUDERS_H

#include "query/text/regex.h"
#include "snapshot/source.h"

/* The files that may have such a line, as snapshot_files lists them. */
file_vector *includers_files(struct snapshot *snapshot, const char *expression, bool ignores_case,
                             GError **error);

/* Replaces the contents of `hits` with the included names of a loaded file that match, without
 * their quotes or angles. Fails with ERROR_INVALID if the expression takes too many steps. */
bool includers_hits(const struct regex *regex, struct source *source, hit_vector *hits,
                    GError **error);

#endif
