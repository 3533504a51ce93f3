/* What coverage has gained and lost since a baseline. */
#ifndef SEXTANT_WEB_HTML_COVERAGE_CHANGES_H
#define SEXTANT_WEB_HTML_COVERAGE_CHANGES_H

#include "measure/coverage_baseline.h"
#include "web/http/request.h"

/* `changes` are those at request->path. Of a folder it lists the files, and of a file the lines,
 * for which it loads request->source. */
bool coverage_changes_write(GString *out, const struct request *request,
                            const coverage_change_vector *changes, GError **error);

#endif
