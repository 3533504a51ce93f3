/* What is never compiled under some assumptions: false arms, and the headers that only those
 * include. The search for includers is limited, and a file that it cannot settle stays in. */
#ifndef SEXTANT_QUERY_TARGET_H
#define SEXTANT_QUERY_TARGET_H

#include "query/source.h"

/* Safe to use from many threads. */
struct target;

/* `assumed` is as for assumptions_new; `files` (struct indexed_file) are those that will be
 * filtered. Keeps neither. The caller owns the result; NULL is failure. */
struct target *target_new(struct query *query, const char *const *assumed, const GArray *files,
                          GError **error);
void target_free(struct target *target); /* accepts NULL */

/* Removes from `hits` (struct hit, of a loaded file) those that are never compiled. */
void target_filter(struct target *target, struct source *source, GArray *hits);

/* How many it has removed; a file counts once, however often it was filtered. */
size_t target_left_out(struct target *target);

#endif
