/* A line with its matches in <b>, for the result pages and the API alike. */
#ifndef SEXTANT_WEB_HTML_MARKED_LINE_H
#define SEXTANT_WEB_HTML_MARKED_LINE_H

#include "snapshot/source.h"

enum indentation { INDENTATION_DROPPED, INDENTATION_KEPT };

/* How many of `count` hits, from the first on, lie on `line`, which holds the first. */
guint marked_line_hit_count(struct line line, const struct hit *hits, guint count);

/* Writes markup for at most `width` bytes around the first hit, with … where it cuts. */
void marked_line_write(GString *out, struct line line, const struct hit *hits, guint count,
                       size_t width, enum indentation indentation);

/* Whether the names among a line's hits are all unsure, and there is one. */
bool marked_line_is_unsure(const struct hit *hits, guint count);

#endif
