/* The parts of a name that a macro may have been given, to paste it from. Private to query/. */
#ifndef SEXTANT_QUERY_MACROS_MADE_STEMS_H
#define SEXTANT_QUERY_MACROS_MADE_STEMS_H

#include "query/query.h"

/* A longer name has no stems. */
enum { STEMS_NAME_BYTES_MAX = 160 };

struct stem {
    char *prefix, *text, *suffix;
    bool is_odd; /* it is not cut where words are usually joined */
    /* The files in which a macro has each of the three, in order of path. NULL until they are
     * found; the last two also if that part is empty, or no file has the stem. */
    GArray *files, *with_prefix, *with_suffix;
};

/* An array of struct stem, the likeliest first, which the caller owns. */
GArray *stems_of(const char *name);

bool stem_find_files(struct stem *stem, struct query *query, GError **error);

/* Whether some macros have what stands before and after a stem that has files. */
bool stem_has_its_rest(const struct stem *stem);

/* Whether macros have all the parts of `name`, cut in some way. */
bool query_may_be_pasted(struct query *query, const char *name, bool *may_be, GError **error);

#endif
