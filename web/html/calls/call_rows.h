/* The parts of a row of calls, for trees, chains and a symbol's page. */
#ifndef SEXTANT_WEB_HTML_CALLS_CALL_ROWS_H
#define SEXTANT_WEB_HTML_CALLS_CALL_ROWS_H

#include "query/calls/calls.h"
#include "web/html/entity_links.h"

/* For an attribute, and not yet ended: `route` with arguments that keep the node's symbol. `route`
 * ends in "name=" or the like. */
void call_url(GString *out, const struct request *request, const char *route,
              const struct call_node *node);

/* A node's name, as a link to its page. */
void call_write_name(GString *out, const struct request *request, const struct call_node *node);

/* A link to the line of a site, and its marks. `found` is what it leads to. */
void call_write_site(GString *out, const struct request *request, const struct call_site *site,
                     const struct call_node *found);

/* The list items for where a node's address goes that cannot be followed. */
void call_write_escapes(GString *out, const struct request *request, const struct call_graph *graph,
                        const struct call_node *node);

/* A link that reads "path:line". */
void call_write_place(GString *out, const struct request *request, const char *path, uint32_t line);

/* For a form: the box for `direct`; and a hidden `at`, which holds while the name stays the same.
 */
void call_write_direct_box(GString *out, bool is_direct);
void call_write_place_input(GString *out, const struct entity_link *link);

#endif
