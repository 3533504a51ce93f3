/* The compiler's part of `status`. */
#ifndef SEXTANT_CLI_OUTPUT_PRECISION_STATUS_H
#define SEXTANT_CLI_OUTPUT_PRECISION_STATUS_H

#include "cmdline/output.h"
#include "query/files/status.h"

/* The caller owns the result. */
json_t *precision_status_json(const struct precision_status *precision);

void precision_status_append(struct output *output, const struct precision_status *precision,
                             const struct index_status *status);

#endif
