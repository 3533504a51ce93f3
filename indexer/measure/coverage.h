/* Coverage by folder, file and function. A `path` names a file, or a folder if it is "" or ends in
 * a slash. The caller owns each array; NULL is failure. */
#ifndef SEXTANT_MEASURE_COVERAGE_H
#define SEXTANT_MEASURE_COVERAGE_H

#include "measure/imports.h"

/* What `folder` holds directly, given all the `files` below it. A subfolder
 * ends in a slash, has the sums of its files, and is stale if one of them is. */
import_file_vector *coverage_roll_up(const import_file_vector *files, const char *folder);

void coverage_sum(const import_file_vector *files, struct tally sums[TALLY_COUNT]);

struct function_coverage {
    char *mangled, *name;
    uint32_t line; /* 0 where it is not known */
    uint64_t hits;
    bool is_stale;
};

static inline void function_coverage_clear(struct function_coverage *function)
{
    g_free(function->mangled);
    g_free(function->name);
}

DEFINE_OWNING_VECTOR(function_coverage_vector, struct function_coverage, function_coverage_clear)

enum function_order { FUNCTIONS_BY_LINE, FUNCTIONS_BY_NAME, FUNCTIONS_BY_HITS };

/* Of struct function_coverage. `file` has its record. */
function_coverage_vector *coverage_functions(struct snapshot *snapshot, const struct import *import,
                                             const struct import_file *file,
                                             enum function_order order, GError **error);

#endif
