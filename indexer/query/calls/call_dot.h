/* Calls as a graph in Graphviz's language. */
#ifndef SEXTANT_QUERY_CALLS_CALL_DOT_H
#define SEXTANT_QUERY_CALLS_CALL_DOT_H

#include "query/calls/chains.h"
#include "query/calls/measured_calls.h"

/* Gives the address that a node leads to, which the caller frees; or NULL. */
typedef char *call_linker(const struct call_node *node, const void *data);

struct call_drawing {
    GString *out;
    call_linker *link; /* may be NULL */
    const void *data;
};

/* Each appends a whole graph. `calls` is what calls_measure gives, or a part of that. */
void call_dot_graph(struct call_drawing drawing, const struct call_graph *graph,
                    const measured_call_vector *calls, enum call_direction direction);
void call_dot_chains(struct call_drawing drawing, const struct chains *chains, size_t first,
                     size_t end);

#endif
