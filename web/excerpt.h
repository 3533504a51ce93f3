/* The matching lines of one file, as the result pages show them. */
#ifndef SEXTANT_WEB_EXCERPT_H
#define SEXTANT_WEB_EXCERPT_H

#include "request.h"

/* Writes the lines that hold `hits` (struct hit, in order of offset) of the file at `path`, which
 * is loaded in request->source, with `context` lines on each side. */
void excerpt_write(GString *out, const struct request *request, const char *path,
                   const GArray *hits, guint context);

#endif
