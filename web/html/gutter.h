/* Counts, branches and heat beside the lines of the file that is loaded in request->source. */
#ifndef SEXTANT_WEB_HTML_GUTTER_H
#define SEXTANT_WEB_HTML_GUTTER_H

#include "web/http/request.h"

/* What the marks mean, or why there are none; nothing for a file that no import has. */
void gutter_write_legend(GString *out, const struct request *request);

/* The marks of one line, to go before its number. */
void gutter_write(GString *out, const struct request *request, struct line line);

/* Only how often a line ran, for any loaded text; nothing if that is not known. */
void gutter_write_runs(GString *out, struct source *source, uint32_t line);

#endif
