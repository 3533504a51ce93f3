/* The index as a whole. */
#ifndef SEXTANT_QUERY_STATUS_H
#define SEXTANT_QUERY_STATUS_H

#include "query/query.h"
#include "store/status.h"

bool query_status(struct query *query, struct index_status *status, GError **error);

/* struct file_problem, in order of path. The caller owns the array; NULL is failure. */
GArray *query_problems(struct query *query, GError **error);

#endif
