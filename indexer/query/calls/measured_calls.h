/* What the imports in use say about the sites of a call graph. */
#ifndef SEXTANT_QUERY_CALLS_MEASURED_CALLS_H
#define SEXTANT_QUERY_CALLS_MEASURED_CALLS_H

#include "measure/measures.h"
#include "query/calls/calls.h"

struct measured_call {
    const struct call_site *site;
    enum covered covered;
    struct edge_share share;
    struct heat_rank rank;
};
DEFINE_VECTOR(measured_call_vector, struct measured_call)

/* One for each site, in their order. The caller owns the array; NULL is
 * failure. */
measured_call_vector *calls_measure(struct snapshot *snapshot, const struct call_graph *graph,
                                    GError **error);

#endif
