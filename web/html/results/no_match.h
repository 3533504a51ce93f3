/* What the result page says when it has no results: what else to try. */
#ifndef SEXTANT_WEB_HTML_RESULTS_NO_MATCH_H
#define SEXTANT_WEB_HTML_RESULTS_NO_MATCH_H

#include "query/search/search.h"
#include "web/http/request.h"

/* `search` is the empty answer to `asked`. */
bool no_match_write(GString *out, const struct request *request, const struct search_request *asked,
                    struct search *search, GError **error);

/* Only the part that offers corrections, if there are any. */
bool no_match_write_corrections(GString *out, const struct request *request,
                                const struct search_request *asked, struct search *search,
                                GError **error);

#endif
