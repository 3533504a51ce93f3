/* The `r` argument of the pages that show a file. */
#ifndef SEXTANT_WEB_HTML_HISTORY_REVISION_CHOICE_H
#define SEXTANT_WEB_HTML_HISTORY_REVISION_CHOICE_H

#include "query/files/file_history.h"
#include "web/http/reply.h"
#include "web/http/request.h"

/* The file at `path` in the indexed revision or the commit that `name` means. The text may be
 * withheld, or absent. The caller owns it; NULL is failure. */
struct revision *revision_choice_find(const struct request *request, const char *path,
                                      const char *name, GError **error);

/* Gives request->path at that commit, which the caller owns; NULL if the indexed text is meant. */
bool revision_choice_read(const struct request *request, struct revision **revision,
                          GError **error);

/* The same, and loads that revision or the indexed text into request->source. */
bool revision_choice_load(const struct request *request, struct revision **revision,
                          GError **error);

/* A file that the snapshot lacks has no history, annotations or cards here. If `revision` is an
 * indexed one with such a file, this redirects to the same page in that revision. */
bool revision_choice_redirect(const struct request *request, const struct revision *revision,
                              struct reply *reply, GError **error);

/* A revision's text in UTF-8, with a NUL after it. The caller owns it; NULL is failure. */
GBytes *revision_choice_text(const struct request *request, const struct revision *revision,
                             GError **error);

#endif
