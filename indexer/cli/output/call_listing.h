/* Prints a call graph: its sites as any occurrences, or as a tree. */
#ifndef SEXTANT_CLI_OUTPUT_CALL_LISTING_H
#define SEXTANT_CLI_OUTPUT_CALL_LISTING_H

#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "query/calls/measured_calls.h"

/* Sets `error` if it gives EXIT_TROUBLE. */
enum exit_status call_listing_sites(struct session *session, const struct call_graph *graph,
                                    bool as_json, GError **error);

/* `calls` is what calls_measure gives. */
void call_listing_tree(struct session *session, const struct call_graph *graph,
                       const measured_call_vector *calls);

/* Appends the name of `node`, and the place and marks of a site that leads to it. */
void call_listing_append_site(struct output *output, const struct viewpoint *viewpoint,
                              const struct call_node *node, const struct call_site *site);

/* The object of a site in a loaded file, as one of a chain. The caller owns it. */
json_t *call_listing_json(struct source *source, const struct call_site *site,
                          const struct call_node *caller, const struct call_node *callee,
                          unsigned depth);

/* Such as "passed to signal at main.c:12". The caller owns it. */
char *call_listing_escape(const struct viewpoint *viewpoint, const struct address_step *escape);

#endif
