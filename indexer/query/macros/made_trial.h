/* Whether one use of a macro defines a name: its expansion is put in its place, and the parser
 * says what the name then is. Private to query/. */
#ifndef SEXTANT_QUERY_MACROS_MADE_TRIAL_H
#define SEXTANT_QUERY_MACROS_MADE_TRIAL_H

#include "query/macros/macro_table.h"
#include "query/macros/made_names.h"

/* What the trials for one name share. */
struct trials {
    struct query *query;
    const char *name;       /* interned */
    struct slice qualifier; /* what the container's name must end with */
    uint64_t kinds;         /* BIT(enum kind) */
    GStringChunk *strings;
    struct macro_table *table;
    struct analyser *analyser;
    /* The macros (struct macro) that bring the followed piece from a macro's body to the use. */
    GPtrArray *carriers;
    unsigned steps_left;
    size_t bytes_left;       /* to parse */
    const char *passed_over; /* the path of a use that met a limit of its own, or NULL */
    GError *error;
};

/* Tries the use of a macro that holds the piece at `offset` of a loaded file. On success fills
 * the kind, the containers and the macros of `made`, and may change its place. */
bool made_trial(struct trials *trials, struct source *source, const struct indexed_file *file,
                uint32_t offset, struct made_definition *made);

#endif
