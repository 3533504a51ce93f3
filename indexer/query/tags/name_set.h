/* A lookup of several names at once, which reads each file only once. */
#ifndef SEXTANT_QUERY_SYMBOLS_NAME_SET_H
#define SEXTANT_QUERY_SYMBOLS_NAME_SET_H

#include "query/symbols/lookup.h"

struct name_set;

/* `names` holds strings, and must outlive the result, which the caller owns; NULL is failure. A
 * lone name is looked up as by lookup_new, so it may be qualified. With `wants_definitions`, only
 * the definitions that are not local count. */
struct name_set *name_set_new(struct snapshot *snapshot, const GPtrArray *names,
                              bool wants_definitions, GError **error);
void name_set_free(struct name_set *set); /* accepts NULL */

/* As lookup_files and lookup_hits. */
const file_vector *name_set_files(const struct name_set *set);
void name_set_hits(const struct name_set *set, struct source *source, hit_vector *hits);

#endif
