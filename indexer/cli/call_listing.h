/* Prints a call graph: its sites as any occurrences, or as a tree, or for Graphviz. */
#ifndef SEXTANT_CLI_CALL_LISTING_H
#define SEXTANT_CLI_CALL_LISTING_H

#include "cli/reader.h"
#include "query/calls.h"

/* Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status call_listing_sites(struct reader *reader, const struct call_graph *graph,
                                    bool as_json, GError **error);

void call_listing_tree(struct reader *reader, const struct call_graph *graph);
void call_listing_dot(struct reader *reader, const struct call_graph *graph,
                      enum call_direction direction);

#endif
