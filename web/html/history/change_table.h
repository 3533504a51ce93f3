/* The table of the definitions that a commit adds, changes or removes. */
#ifndef SEXTANT_WEB_HTML_HISTORY_CHANGE_TABLE_H
#define SEXTANT_WEB_HTML_HISTORY_CHANGE_TABLE_H

#include "query/changes/change_list.h"
#include "web/http/request.h"

/* A row links to the first of its changed lines that is among `anchors`, as in struct file_diffs.
 * Rows past a limit or `deadline` are left out, with a note. */
bool change_table_write(GString *out, const struct request *request, struct change_list *list,
                        GHashTable *anchors, int64_t deadline, GError **error);

#endif
