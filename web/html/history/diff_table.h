/* A diff as a table. */
#ifndef SEXTANT_WEB_HTML_HISTORY_DIFF_TABLE_H
#define SEXTANT_WEB_HTML_HISTORY_DIFF_TABLE_H

#include "git/diff.h"
#include "web/html/code_writer.h"

/* The letters are those of the `format` argument. */
enum diff_format {
    DIFF_SIDE_BY_SIDE = 's',
    DIFF_UNIFIED = 'u',
    DIFF_OLD = 'o',
    DIFF_NEW = 'n',
};

struct diff_table {
    GString *out;
    const struct diff *diff; /* of the writers' texts */
    enum diff_format format;
    bool is_whole;     /* else unchanged lines far from a change are left out */
    bool has_coverage; /* the new side gets a column for it */
    /* The id of a new line is this and its number; that of a removed one has "o" between them. With
     * "", the table is the page's only one. */
    const char *anchor;
    /* Not begun. A line's number links to its side's `text_url`. */
    struct code_writer sides[SIDE_COUNT];
};

void diff_table_write(struct diff_table *table);

/* "+12 −3". */
void diff_write_tally(GString *out, const struct diff *diff);

/* The lines that it adds and removes. */
size_t diff_size(const struct diff *diff);

#endif
