/* Writes the URLs of our own pages, from the server's root. */
#ifndef SEXTANT_WEB_URL_H
#define SEXTANT_WEB_URL_H

#include "query/search/search.h"
#include "request.h"

/* Ends a search's URL, to get the result page even for one match. */
#define URL_NO_REDIRECT "&amp;xrd=1"

/* These suit an attribute or a header. A route is as in the route table: "/", "/xref/". */
void url_route(GString *out, const struct request *request, const char *route);
void url_path(GString *out, const struct request *request, const char *route, struct slice path);
void url_line(GString *out, const struct request *request, const char *path, uint32_t line);

/* For an attribute: the search for a name, in the project of the page's file. */
void url_name(GString *out, const struct request *request, enum search_field field,
              struct slice name);

/* The query string of a search, from its "?" on, for an attribute. */
void url_fields(GString *out, const struct search_request *search);

#endif
