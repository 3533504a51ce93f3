/* What the imports in use say about the sites of a call graph. */
#ifndef SEXTANT_QUERY_CALLS_MEASURED_CALLS_H
#define SEXTANT_QUERY_CALLS_MEASURED_CALLS_H

#include "query/calls/calls.h"
#include "query/measured/measures.h"

struct measured_call {
    const struct call_site *site;
    enum covered covered;
    struct edge_share share;
    struct heat_rank rank;
};

/* Of struct measured_call: one for each site, in their order. The caller owns the array; NULL is
 * failure. */
GArray *calls_measure(struct query *query, const struct call_graph *graph, GError **error);

#endif
