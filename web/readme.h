/* The README under a folder's entries. */
#ifndef SEXTANT_WEB_README_H
#define SEXTANT_WEB_README_H

#include "request.h"

/* Writes the one among `entries` (struct indexed_file), if any: Markdown rendered, without its own
 * HTML, images or script links; any other as text. Loads it into request->source. */
bool readme_write(GString *out, const struct request *request, const GArray *entries,
                  GError **error);

#endif
