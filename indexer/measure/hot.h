/* The profile in use: its functions, the calls between them, and its flame graph. */
#ifndef SEXTANT_MEASURE_HOT_H
#define SEXTANT_MEASURE_HOT_H

#include "measure/imports.h"
#include "store/records/import_records.h"

/* Lines are those of today's text. A function that cannot be found there keeps its path, but its
 * line is 0. */
struct profile {
    const struct import *import;
    struct profile_record record; /* its edges are by callee, then costliest first */
    GBytes *bytes;
};

/* Fails with ERROR_NOT_FOUND if none has been imported. `profile` must be released either way. */
bool profile_load(struct profile *profile, struct snapshot *snapshot, GError **error);
void profile_release(struct profile *profile);

enum hot_order { HOT_BY_SELF, HOT_BY_TOTAL, HOT_BY_PATH };

struct hot_request {
    const char *path; /* a file or a folder; or "" for all, the unresolved too */
    unsigned covered; /* BIT(enum covered), or 0 */
    enum hot_order order;
};

/* Of const struct hot_function. The caller owns the array; NULL is failure. */
GPtrArray *profile_functions(const struct profile *profile, struct snapshot *snapshot,
                             const struct hot_request *request, GError **error);

/* Of const struct hot_edge, costliest first: those into a function, and those out of it. */
GPtrArray *profile_callers(const struct profile *profile, const struct hot_function *function);
GPtrArray *profile_callees(const struct profile *profile, const struct hot_function *function);

/* The names of the functions that it was inlined into, which are borrowed; ends with NULL. */
const char **profile_hosts(const struct profile *profile, const struct hot_function *function);

struct flame_box {
    uint32_t frame;
    uint32_t depth;
    double start, width; /* as parts of 1 */
};
DEFINE_VECTOR(flame_box_vector, struct flame_box)

/* The frame `focus` (NONE for all) at full width, the frames above it, and
 * those below it that are at least `least_width` wide. Siblings are in order of name. */
flame_box_vector *profile_flame(const struct profile *profile, uint32_t focus, double least_width);

#endif
