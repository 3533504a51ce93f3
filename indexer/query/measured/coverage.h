/* Coverage by folder, file and function. A `path` names a file, or a folder if it is "" or ends in
 * a slash. The caller owns each array; NULL is failure. */
#ifndef SEXTANT_QUERY_MEASURED_COVERAGE_H
#define SEXTANT_QUERY_MEASURED_COVERAGE_H

#include "query/measured/imports.h"

/* Of struct import_file: what `folder` holds directly, given all the `files` below it. A subfolder
 * ends in a slash, has the sums of its files, and is stale if one of them is. */
GArray *coverage_roll_up(const GArray *files, const char *folder);

void coverage_sum(const GArray *files, struct tally sums[TALLY_COUNT]);

struct function_coverage {
    char *mangled, *name;
    uint32_t line; /* 0 where it is not known, as in a stale file */
    uint64_t hits;
};

enum function_order { FUNCTIONS_BY_LINE, FUNCTIONS_BY_NAME, FUNCTIONS_BY_HITS };

/* Of struct function_coverage. `file` has its record. */
GArray *coverage_functions(const struct import *import, const struct import_file *file,
                           enum function_order order, GError **error);

#endif
