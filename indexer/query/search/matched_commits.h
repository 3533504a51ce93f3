/* The commits behind a search's hist: terms. */
#ifndef SEXTANT_QUERY_SEARCH_MATCHED_COMMITS_H
#define SEXTANT_QUERY_SEARCH_MATCHED_COMMITS_H

#include "query/search/history_search.h"
#include "query/search/search.h"

/* Those that match a term which is not negated, and changed a file that the search may find; and
 * if it has only such terms, all that match each. First come the ones that match the most terms,
 * then the newest. It stops at `deadline`. The caller owns the result, which is empty for a search
 * without such terms; NULL is failure. */
struct message_matches *search_matched_commits(struct search *search, int64_t deadline,
                                               GError **error);

#endif
