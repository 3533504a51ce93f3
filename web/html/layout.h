/* The frame that all pages share. */
#ifndef SEXTANT_WEB_HTML_LAYOUT_H
#define SEXTANT_WEB_HTML_LAYOUT_H

#include "web/http/request.h"

/* Writes up to the start of the page's own content. `style` is the class of <main>; `title` is
 * not yet escaped. Without a title the page is the home page, whose bar has no form. */
void layout_begin(GString *out, const struct request *request, const char *style,
                  const char *title);
void layout_end(GString *out);

/* A heading that links each part of request->path. What is written between the two goes to its
 * right. */
void layout_path_bar_begin(GString *out, const struct request *request);
void layout_path_bar_end(GString *out);

/* A link to another view of request->path. */
void layout_path_link(GString *out, const struct request *request, const char *route,
                      const char *label);

/* "1 file", "1,200 files". */
void layout_quantity(GString *out, uint64_t count, const char *singular, const char *plural);

/* The H A D cell of a file's row. */
void layout_file_actions(GString *out, const struct request *request, const char *path);

#endif
