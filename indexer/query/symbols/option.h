/* What the entry of an option says, read from its text when it is asked for. */
#ifndef SEXTANT_QUERY_SYMBOLS_OPTION_H
#define SEXTANT_QUERY_SYMBOLS_OPTION_H

#include "snapshot/source.h"

enum option_list {
    OPTION_DEPENDS_ON,
    OPTION_SELECTS,
    OPTION_IMPLIES,
    OPTION_DEFAULTS,
    OPTION_LIST_COUNT
};

/* Each text is as written, with single blanks. */
struct option_entry {
    char *type; /* with the prompt, as in `bool "Networking"`; or NULL */
    /* Dependencies are outermost first: those of the blocks around the `source` lines that lead to
     * the file, of the blocks around the entry, and its own. */
    GPtrArray *lists[OPTION_LIST_COUNT];
};

/* NULL unless `definition` is an option of Kconfig. The caller owns the result. A failure shows in
 * source_check. */
struct option_entry *option_entry_read(struct source *source, const struct hit *definition);
void option_entry_free(struct option_entry *entry); /* accepts NULL */

/* The help of an option of Kconfig or CMake, or NULL. The caller owns it. */
char *option_help(struct source *source, const struct hit *definition);

/* As scripts see it, "depends_on"; and as people do, "depends on". */
const char *option_list_name(enum option_list list);
const char *option_list_label(enum option_list list);

#endif
