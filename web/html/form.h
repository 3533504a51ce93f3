/* The search form: reading its fields from a request, and showing them. */
#ifndef SEXTANT_WEB_HTML_FORM_H
#define SEXTANT_WEB_HTML_FORM_H

#include "query/search/search.h"
#include "web/http/request.h"

enum { FORM_TIME_LIMIT_MS = 5000, FORM_CONTEXT_MAX = 5 };

/* The strings are borrowed from `request`. A bad option gives its default. */
struct search_request form_read(const struct request *request);

/* How many lines to show on each side of a match. */
guint form_context(const struct request *request);

bool form_is_empty(const struct search_request *search);

/* The search in words, "refs:main path:src", not escaped. The caller frees it. */
char *form_describe(const struct search_request *search);

/* The query string that asks for `search` again, from its "?" on, for an attribute. */
void form_write_arguments(GString *out, const struct request *request,
                          const struct search_request *search);

/* A link to the result page of `search`, up to its text. `arguments` and `attributes` are markup.
 */
void form_open_link(GString *out, const struct request *request,
                    const struct search_request *search, const char *arguments,
                    const char *attributes);

/* A stretch of a field as it would be typed into Full search, not escaped. The caller frees it. */
char *form_describe_place(const struct search_request *search, struct search_place place);

enum form_style { FORM_COMPACT, FORM_EXPLAINED };

/* The form, filled with the request's search if it is one. */
void form_write(GString *out, const struct request *request, enum form_style style);

#endif
