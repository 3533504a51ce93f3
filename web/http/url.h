/* Writes the URLs of our own pages, from the server's root, escaped for an attribute. A URL is
 * begun, given arguments and ended while it is the last thing in `out`. */
#ifndef SEXTANT_WEB_HTTP_URL_H
#define SEXTANT_WEB_HTTP_URL_H

#include "query/search/search.h"
#include "web/http/request.h"

/* Ends a search's URL, to get the result page even for one match. */
#define URL_NO_REDIRECT "&amp;xrd=1"

/* Both begin one. A route is as in the route table: "/", "/xref/". */
void url_route(GString *out, const struct request *request, const char *route);
void url_path(GString *out, const struct request *request, const char *route, struct slice path);

/* Adds an argument up to its value, which the caller writes. */
void url_start_argument(GString *out, const char *name);

/* Adds an argument; nothing if `value` is NULL. */
void url_add(GString *out, const char *name, const char *value);
void url_add_number(GString *out, const char *name, uint64_t value);

/* Adds the request's argument of that name, if it has one. */
void url_pass_on(GString *out, const struct request *request, const char *name);

/* Adds the sticky arguments that the URL lacks: those that every page passes on, such as `assume`.
 * The server does so for a redirect. */
void url_end(GString *out, const struct request *request);

/* The same for a URL that is alone in its buffer and goes into no attribute, so it is unescaped. */
void url_end_plain(GString *url, const struct request *request);

/* The sticky arguments of a form; the second for one that has its own field for `name`. */
void url_write_sticky_inputs(GString *out, const struct request *request);
void url_write_sticky_inputs_except(GString *out, const struct request *request, const char *name);

/* The whole URL of a file's line, or of the file for 0. */
void url_line(GString *out, const struct request *request, const char *path, uint32_t line);

/* Both end the URL. The first goes on with `markup`, which closes its attribute; the second with
 * the link's text, its end tag, and `markup`. */
void url_close(GString *out, const struct request *request, const char *markup);
void link_finish(GString *out, const struct request *request, struct slice text,
                 const char *markup);

/* A whole link that reads "src/a.c:120". `attributes` is markup. */
void link_to_line(GString *out, const struct request *request, const char *path, uint32_t line,
                  const char *attributes);

/* Begins the search for a name, in the project of the page's file. */
void url_name(GString *out, const struct request *request, enum search_field field,
              struct slice name);

/* Adds the fields and projects of a search. */
void url_fields(GString *out, const struct search_request *search);

#endif
