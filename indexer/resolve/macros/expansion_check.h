/* Whether one use of a macro defines a name: its expansion is put in its place, and the parser
 * says what the name then is. Private to resolve/macros/. */
#ifndef SEXTANT_RESOLVE_MACROS_EXPANSION_CHECK_H
#define SEXTANT_RESOLVE_MACROS_EXPANSION_CHECK_H

#include "resolve/macros/macro_table.h"
#include "resolve/macros/made_names.h"

/* What the checks for one name share. */
struct expansion_checks {
    struct snapshot *snapshot;
    const char *name;       /* interned */
    struct slice qualifier; /* what the container's name must end with */
    uint64_t kinds;         /* BIT(enum kind) */
    GStringChunk *strings;
    struct macro_table *table;
    struct analyser *analyser;
    /* The macros (struct macro) that bring the followed piece from a macro's body to the use. */
    GPtrArray *wrappers;
    unsigned steps_left;
    size_t bytes_left;       /* to parse */
    const char *passed_over; /* the path of a use that met a limit of its own, or NULL */
    GError *error;
};

/* Tries the use of a macro that holds the piece at `offset` of a loaded file. On success fills
 * the kind, the containers and the macros of `made`, and may change its place. */
bool expansion_check_use(struct expansion_checks *checks, struct source *source,
                         const struct indexed_file *file, uint32_t offset,
                         struct made_definition *made);

#endif
