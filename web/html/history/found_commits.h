/* The commits that a search of messages found, on its result page. */
#ifndef SEXTANT_WEB_HTML_HISTORY_FOUND_COMMITS_H
#define SEXTANT_WEB_HTML_HISTORY_FOUND_COMMITS_H

#include "query/search/matched_commits.h"
#include "web/http/request.h"

/* A list of them, with the words marked; nothing if there are none. */
void found_commits_write(GString *out, const struct request *request,
                         const struct search_request *asked, const struct message_matches *matches);

/* The first few that changed one file, for its row. */
void found_commits_write_of(GString *out, const struct request *request,
                            const struct message_matches *matches, const char *path);

#endif
