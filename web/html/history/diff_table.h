/* A diff as a table. */
#ifndef SEXTANT_WEB_HTML_HISTORY_DIFF_TABLE_H
#define SEXTANT_WEB_HTML_HISTORY_DIFF_TABLE_H

#include "git/diff.h"

/* The letters are those of the `format` argument. */
enum diff_format {
    DIFF_SIDE_BY_SIDE = 's',
    DIFF_UNIFIED = 'u',
    DIFF_OLD = 'o',
    DIFF_NEW = 'n',
};

/* Unless `is_whole`, unchanged lines far from a change are left out. */
void diff_table_write(GString *out, const struct diff *diff, enum diff_format format,
                      bool is_whole);

#endif
