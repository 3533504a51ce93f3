/* The list of what a file defines, beside its listing. */
#ifndef SEXTANT_WEB_HTML_OUTLINE_H
#define SEXTANT_WEB_HTML_OUTLINE_H

#include "preproc/target.h"
#include "web/http/request.h"

/* Writes nothing for a file without definitions. A function's entry has its first and last line,
 * from which a script tells the function in view. The file is loaded in request->source, and
 * `target` is as for a listing. */
void outline_write(GString *out, const struct request *request, const struct target *target);

#endif
