/* The matching lines of one file, as the result pages show them. */
#ifndef SEXTANT_WEB_HTML_EXCERPT_H
#define SEXTANT_WEB_HTML_EXCERPT_H

#include "query/search/search.h"
#include "web/http/reply.h"
#include "web/http/request.h"

/* Writes the lines that hold `hits` (struct hit, in order of offset) of the file at `path`, which
 * is loaded in request->source, with `context` lines on each side. */
void excerpt_write(GString *out, const struct request *request, const char *path,
                   const hit_vector *hits, guint context);

/* Likewise for all the matches of a search in `file`, however many. */
void excerpt_write_all(struct reply *reply, const struct request *request, struct search *search,
                       const struct indexed_file *file, guint context);

#endif
