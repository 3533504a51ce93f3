/* Definitions that only a macro's expansion holds: `FLAG_x` from `DEFINE_bool(x)`.
 *
 * They are worked out when asked for, so that a file's analysis depends on its own bytes alone.
 * Each part of the name that some macro is given, or has in its body, is followed through the
 * macros of the index until the name appears and the parser takes it for a definition. The
 * effort has limits that do not depend on the clock, so answers repeat. */
#ifndef SEXTANT_RESOLVE_MACROS_MADE_NAMES_H
#define SEXTANT_RESOLVE_MACROS_MADE_NAMES_H

#include "snapshot/snapshot.h"
#include "store/file.h"

struct made_definition {
    struct indexed_file file;
    uint32_t offset, length; /* of the part of the name that is written */
    enum kind kind;
    char *container;      /* its qualified name, "" if there is none */
    char *open_container; /* the same without enums */
    char *macros;         /* those expanded, outermost first: "DEFINE_bool > FLAG" */
};

static inline void made_definition_clear(struct made_definition *made)
{

    g_free(made->container);
    g_free(made->open_container);
    g_free(made->macros);
}

DEFINE_OWNING_VECTOR(made_definition_vector, struct made_definition, made_definition_clear)

struct made_request {
    const char *name, *qualifier; /* as in struct typed_name */
    bool skips_locals;
    bool is_brief; /* follow only the parts of the name that few files have, and report no limit */
    /* Unless NULL, only an argument or a local is wanted, that is in sight at `offset` there. */
    const struct indexed_file *file;
    uint32_t offset;
};

/* An array of struct made_definition in order of path and offset, which the caller owns; NULL is
 * failure. Replaces `*cut_at` with the path at which a limit ended the search ("" if before any),
 * or NULL; the caller frees it. */
made_definition_vector *made_definitions_find(struct snapshot *snapshot,
                                              const struct made_request *request, char **cut_at,
                                              GError **error);

#endif
