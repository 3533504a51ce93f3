/* The `rev` argument, which any page takes: an indexed tag or branch in place of the work tree. */
#ifndef SEXTANT_WEB_HTML_REVISION_PICKER_H
#define SEXTANT_WEB_HTML_REVISION_PICKER_H

#include "snapshot/revisions.h"
#include "web/http/request.h"

/* The popup in the bar, if the index has revisions. It leads to /switch/. */
bool revision_picker_is_shown(const struct request *request);
void revision_picker_write(GString *out, const struct request *request);

/* Whether an argument of this name holds in another revision too. */
bool revision_picker_keeps(const char *argument);

#endif
