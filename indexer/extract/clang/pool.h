/* Runs `sextant-clang` on units, several at a time, each within limits. */
#ifndef SEXTANT_EXTRACT_CLANG_POOL_H
#define SEXTANT_EXTRACT_CLANG_POOL_H

#include "extract/clang/commands.h"
#include "util/slice.h"

#include <stdint.h>

struct pool_result {
    size_t index;        /* of the command */
    struct slice report; /* see extract/clang/report.h; borrowed for the call */
    const char *failure; /* why there is no report, or NULL */
    bool is_transient;   /* the failure may be the machine's, so another try may succeed */
};

struct pool_plan {
    const char *root;
    const struct compile_command *const *commands;
    size_t count;
    unsigned workers;
    int64_t seconds, bytes; /* that one unit may take */
    int converted_texts;    /* a descriptor, for each worker's standard input; or -1 */
    /* Called as each unit ends, in no fixed order. Returning false ends the run. */
    bool (*on_result)(const struct pool_result *result, void *data, GError **error);
    void *data;
};

/* The version of libclang, which the caller owns. On failure NULL, with ERROR_NOT_FOUND if the
 * worker or libclang is missing, and not merely the means to start it. */
char *pool_version(GError **error);

/* No worker outlives it. */
bool pool_run(const struct pool_plan *plan, GError **error);

#endif
