/* Prints a call graph: its sites as any occurrences, or as a tree, or for Graphviz. */
#ifndef SEXTANT_CLI_OUTPUT_CALL_LISTING_H
#define SEXTANT_CLI_OUTPUT_CALL_LISTING_H

#include "cli/output/session.h"
#include "query/calls/measured_calls.h"

/* Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status call_listing_sites(struct session *session, const struct call_graph *graph,
                                    bool as_json, GError **error);

/* `calls` is what calls_measure gives. */
void call_listing_tree(struct session *session, const struct call_graph *graph,
                       const measured_call_vector *calls);
void call_listing_dot(struct session *session, const struct call_graph *graph,
                      const measured_call_vector *calls, enum call_direction direction);

#endif
