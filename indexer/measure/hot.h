/* The profile in use: its functions, their hottest lines, and the calls between them. */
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
    struct profile *baseline; /* or NULL */
    uint32_t *counterparts;   /* for each function of the baseline, its number here */
};

/* Fails with ERROR_NOT_FOUND if none has been imported. `profile` must be released either way. */
bool profile_load(struct profile *profile, struct snapshot *snapshot, GError **error);
bool profile_load_import(struct profile *profile, struct snapshot *snapshot,
                         const struct import *import, GError **error);
void profile_release(struct profile *profile);

/* Gives each function its cost `before`, in the import of that name, and adds those that only that
 * has. Fails if the two count different things. */
bool profile_load_baseline(struct profile *profile, struct snapshot *snapshot, const char *name,
                           GError **error);

/* With a baseline, the first two go by the size of the change. */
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
const char **profile_inlined_into(const struct profile *profile,
                                  const struct hot_function *function);

/* Sets `*lines` to those of its own that cost most, hottest first, and gives their number. */
size_t profile_hottest_lines(const struct profile *profile, const struct hot_function *function,
                             const struct function_line **lines);

/* "+12.5%", "0", "new" or "gone". */
struct cost_change {
    char text[sizeof "+922337203685477580800%"];
};
struct cost_change cost_change_of(uint64_t before, uint64_t after);

#endif
