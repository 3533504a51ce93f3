/* The files of a commit: a list of them, and the diff of each. */
#ifndef SEXTANT_WEB_HTML_HISTORY_FILE_DIFFS_H
#define SEXTANT_WEB_HTML_HISTORY_FILE_DIFFS_H

#include "query/changes/changeset.h"
#include "web/html/history/diff_table.h"

struct file_diffs {
    const struct request *request;
    struct changeset *files;
    enum diff_format format;
    const char *page_url; /* not yet ended */
    const char *only; /* the path of the one file whose diff is wanted; or NULL for the first few */

    /* The caller lends these, and they are filled. */
    GString *list;       /* a row for each file */
    GString *sections;   /* one for each that has a diff */
    GHashTable *anchors; /* a set of the ids of their changed lines; it frees them */
};

bool file_diffs_write(const struct file_diffs *diffs, GError **error);

/* The id of a line in the diff of the file with that number. The caller owns it. */
char *file_diffs_anchor(guint file, enum side side, uint32_t line);

#endif
