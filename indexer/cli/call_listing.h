/* Prints a call graph: its sites as any occurrences, or as a tree, or for Graphviz. */
#ifndef SEXTANT_CLI_CALL_LISTING_H
#define SEXTANT_CLI_CALL_LISTING_H

#include "cli/reader.h"
#include "query/calls/calls.h"

/* Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status call_listing_sites(struct reader *reader, const struct call_graph *graph,
                                    bool as_json, GError **error);

/* `calls` is what calls_measure gives. */
void call_listing_tree(struct reader *reader, const struct call_graph *graph, const GArray *calls);
void call_listing_dot(struct reader *reader, const struct call_graph *graph, const GArray *calls,
                      enum call_direction direction);

#endif
