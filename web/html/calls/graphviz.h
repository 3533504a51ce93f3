/* Pictures of call graphs, laid out by Graphviz's `dot` where that is installed. */
#ifndef SEXTANT_WEB_HTML_CALLS_GRAPHVIZ_H
#define SEXTANT_WEB_HTML_CALLS_GRAPHVIZ_H

#include "query/calls/call_dot.h"
#include "web/http/request.h"

/* More edges than this make a picture that nobody can read. */
enum { GRAPHVIZ_EDGES_MAX = 40 };

/* Writes into `dot`, with each node a link to its page. */
struct call_drawing graphviz_drawing(GString *dot, const struct request *request);

/* Appends the picture; or nothing, if `dot` is absent, fails or is slow. */
void graphviz_write(GString *out, const GString *dot);

#endif
