/* The symbols that share a name, which the result page begins with. */
#ifndef SEXTANT_WEB_HTML_RESULTS_SYMBOL_CHOICE_H
#define SEXTANT_WEB_HTML_RESULTS_SYMBOL_CHOICE_H

#include "query/search/search.h"
#include "web/http/request.h"

/* Writes nothing unless `search`, which answers `asked`, is for a name that several symbols have,
 * or that the compiler has seen. */
bool symbol_choice_write(GString *out, const struct request *request,
                         const struct search_request *asked, struct search *search, GError **error);

#endif
