/* Writes the URLs of our own pages, from the server's root. */
#ifndef SEXTANT_WEB_HTTP_URL_H
#define SEXTANT_WEB_HTTP_URL_H

#include "query/search/search.h"
#include "web/http/request.h"

/* Ends a search's URL, to get the result page even for one match. */
#define URL_NO_REDIRECT "&amp;xrd=1"

/* These suit an attribute or a header. A route is as in the route table: "/", "/xref/". */
void url_route(GString *out, const struct request *request, const char *route);
void url_path(GString *out, const struct request *request, const char *route, struct slice path);
void url_line(GString *out, const struct request *request, const char *path, uint32_t line);

/* Ends the URL of a link, which is the last thing in `out`, with the arguments that every page
 * passes on, such as `assume`. url_line has done so already, and so does the server for a redirect.
 * The second does the same for a form. */
void url_end(GString *out, const struct request *request);
void url_write_sticky_inputs(GString *out, const struct request *request);

/* Both end the URL. The first goes on with `markup`, which closes its attribute; the second with
 * the link's text, its end tag, and `markup`. */
void url_close(GString *out, const struct request *request, const char *markup);
void link_finish(GString *out, const struct request *request, struct slice text,
                 const char *markup);

/* For an attribute: the search for a name, in the project of the page's file. */
void url_name(GString *out, const struct request *request, enum search_field field,
              struct slice name);

/* The query string of a search, from its "?" on, for an attribute. */
void url_fields(GString *out, const struct search_request *search);

#endif
