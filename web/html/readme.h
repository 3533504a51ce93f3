/* The README under a folder's entries. */
#ifndef SEXTANT_WEB_HTML_README_H
#define SEXTANT_WEB_HTML_README_H

#include "web/http/request.h"

/* Writes the one among `entries`, if any: Markdown rendered, without its own
 * HTML, images or script links; any other as text. Loads it into request->source. */
bool readme_write(GString *out, const struct request *request, const file_vector *entries,
                  GError **error);

#endif
