/* How commits and links to them are written, on all pages of history. */
#ifndef SEXTANT_WEB_HTML_HISTORY_COMMITS_H
#define SEXTANT_WEB_HTML_HISTORY_COMMITS_H

#include "query/files/file_history.h"
#include "web/http/request.h"

/* The start of an id, as people quote it. */
struct slice commit_short_id(const char *id);

/* For an attribute: a view of `path` at a commit, or with NULL as it is indexed; and what that
 * commit did to it. */
void commit_url(GString *out, const struct request *request, const char *route, const char *path,
                const char *id);
void commit_diff_url(GString *out, const struct request *request, const char *path, const char *id);

/* The first of those as a string, with its URL ended. The caller owns it. */
char *commit_text_url(const struct request *request, const char *path, const char *id);

/* For an attribute: the page of a commit, in the repository around `path`. It has a query string
 * only if that repository is below the root. */
void commit_page_url(GString *out, const struct request *request, const char *path, const char *id);

/* The author and the date. */
void commit_write_byline(GString *out, const struct commit *commit);

/* The subject and, folded away, the rest of the message. */
void commit_write_message(GString *out, const struct commit *commit);

/* The id, author, date and message of a revision of request->path. */
void commit_write_summary(GString *out, const struct request *request, const struct commit *commit);

/* The links between the views of request->path, at a commit or with NULL as it is indexed. */
enum file_tab { TAB_CODE, TAB_ANNOTATE, TAB_HISTORY, TAB_DIFF };
void commit_write_links(GString *out, const struct request *request, const char *id,
                        enum file_tab current);

#endif
