/* The rows of a symbol's page that join it to other code. Each writes rows of a <dl>, or none. */
#ifndef SEXTANT_WEB_HTML_CALLS_SYMBOL_CALLS_H
#define SEXTANT_WEB_HTML_CALLS_SYMBOL_CALLS_H

#include "query/calls/implementations.h"
#include "web/html/symbol_facts.h"

/* The callers and callees, with links to their trees. Of the callers there is only that link unless
 * `lists_callers`. */
bool symbol_write_calls(GString *out, const struct symbol_subject *subject, bool lists_callers,
                        GError **error);

bool symbol_write_implementations(GString *out, const struct symbol_subject *subject,
                                  GError **error);

/* Those of the header that declares it. */
bool symbol_write_includers(GString *out, const struct symbol_subject *subject, GError **error);

/* Not a row: a list of implementations, which shows `shown` and folds the rest away. */
void implementations_write(GString *out, const struct request *request,
                           const struct implementations *found, size_t shown, size_t written_max);

#endif
