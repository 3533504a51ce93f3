/* The symbols that share a name, which the result page begins with. */
#ifndef SEXTANT_WEB_HTML_SYMBOL_CHOICE_H
#define SEXTANT_WEB_HTML_SYMBOL_CHOICE_H

#include "query/search/search.h"
#include "web/http/request.h"

/* Writes nothing unless the search is for a name that several symbols have. */
bool symbol_choice_write(GString *out, const struct request *request, struct search *search,
                         GError **error);

#endif
