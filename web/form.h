/* The search form: reading its fields from a request, and showing them. */
#ifndef SEXTANT_WEB_FORM_H
#define SEXTANT_WEB_FORM_H

#include "query/search.h"
#include "request.h"

/* The strings are borrowed from `request`. Fails with ERROR_INVALID on a field of OpenGrok's that
 * we lack, since ignoring it would answer another question. */
bool form_read(const struct request *request, struct search_request *search, GError **error);

bool form_has_name(const struct search_request *search);
bool form_is_empty(const struct search_request *search);

/* The search in words, "refs:main path:src", not escaped. The caller frees it. */
char *form_describe(const struct search_request *search);

enum form_style { FORM_COMPACT, FORM_EXPLAINED };

/* The form, filled with the request's fields. */
void form_write(GString *out, const struct request *request, enum form_style style);

#endif
