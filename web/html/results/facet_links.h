/* The links beside the results that narrow a search, or drop one of its filters. */
#ifndef SEXTANT_WEB_HTML_RESULTS_FACET_LINKS_H
#define SEXTANT_WEB_HTML_RESULTS_FACET_LINKS_H

#include "query/search/search.h"
#include "web/http/request.h"

/* `search` answers `asked`, and its page has given `total`. */
bool facet_links_write(GString *out, const struct request *request,
                       const struct search_request *asked, struct search *search,
                       struct search_total total, GError **error);

#endif
