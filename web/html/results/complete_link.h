/* Links from a first page of results, which is brief, to the complete one. A script follows those
 * that are quick. */
#ifndef SEXTANT_WEB_HTML_RESULTS_COMPLETE_LINK_H
#define SEXTANT_WEB_HTML_RESULTS_COMPLETE_LINK_H

#include "query/search/search.h"
#include "web/http/request.h"

bool complete_link_was_followed(const struct request *request);

/* `search` answers `asked`, and `label` is markup. */
void complete_link_write(GString *out, const struct request *request,
                         const struct search_request *asked, const struct search *search,
                         const char *label);

/* A paragraph with such a link, if the search has deferred a step. */
void complete_link_write_deferred(GString *out, const struct request *request,
                                  const struct search_request *asked, const struct search *search);

#endif
