/* The page for a query that cannot be understood. */
#ifndef SEXTANT_WEB_HTML_RESULTS_QUERY_FAULT_H
#define SEXTANT_WEB_HTML_RESULTS_QUERY_FAULT_H

#include "query/search/search.h"
#include "web/http/reply.h"
#include "web/http/request.h"

/* Sets `*search` as search_new would. After a fault in the query that is NULL, though this does not
 * fail: `reply` then points at the fault, with status 400. */
bool search_or_explain(const struct request *request, const struct search_request *asked,
                       struct reply *reply, struct search **search, GError **error);

/* A warning, if the search was cut short. */
void search_write_cut_short(GString *out, const struct search *search);

/* In characters, from 1, in the `value` of the faulty field. */
long query_fault_column(const char *value, struct search_place fault);

#endif
