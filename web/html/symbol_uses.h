/* The uses on a symbol's page: grouped by access, with counts by folder to narrow them by. */
#ifndef SEXTANT_WEB_HTML_SYMBOL_USES_H
#define SEXTANT_WEB_HTML_SYMBOL_USES_H

#include "web/html/symbol_facts.h"

/* Writes those that the request's `access`, `under` and `start` choose. Sets `*file_count` to the
 * number of files that may have any, whatever was chosen. */
bool symbol_write_uses(GString *out, const struct symbol_subject *subject, size_t *file_count,
                       GError **error);

#endif
