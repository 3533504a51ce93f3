/* Which definitions differ between two sets of texts.
 *
 * Only code counts: comments, line ends and a definition's place do not, and in the C family
 * neither does layout. A type is not changed by a change to the functions that it holds. */
#ifndef SEXTANT_QUERY_CHANGES_DEFINITIONS_H
#define SEXTANT_QUERY_CHANGES_DEFINITIONS_H

#include "snapshot/source.h"

struct hashed_definition {
    char *name, *qualified_name;
    enum kind kind;
    guint file;                           /* as definitions_read got it */
    uint32_t offset;                      /* of its name */
    uint32_t line, first_line, last_line; /* of its name; and of its code */
    uint32_t owner;   /* of a member or enumerator: its type's offset, or NONE */
    bool is_external; /* of the C family, and not static */
    uint64_t hash;
    uint64_t signature_hash; /* of what comes before its body or value */
};

static inline void hashed_definition_clear(struct hashed_definition *definition)
{
    g_free(definition->name);
    g_free(definition->qualified_name);
}

DEFINE_OWNING_VECTOR(hashed_definition_vector, struct hashed_definition, hashed_definition_clear)

/* Appends those of a loaded text, in order, but for namespaces and a function's own variables and
 * types. The old and the new text of one file must get the same `file`. */
void definitions_read(struct source *source, guint file, hashed_definition_vector *definitions);

enum change_kind { CHANGE_ADDED, CHANGE_CHANGED, CHANGE_REMOVED };

/* "added", "changed" or "removed". */
const char *change_kind_name(enum change_kind kind);

struct definition_change {
    enum change_kind kind;
    const struct hashed_definition *old, *new; /* NULL if it was added; if it was removed */
    bool is_signature_changed;
};
DEFINE_VECTOR(definition_change_vector, struct definition_change)

/* The new one, unless it was removed. */
static inline const struct hashed_definition *change_subject(const struct definition_change *change)
{
    return change->new ? change->new : change->old;
}

/* Pairs definitions by qualified name and kind, also across files, and appends those that differ
 * or have no partner, in order of file and line. The changes borrow from both lists. */
void definitions_compare(const hashed_definition_vector *old, const hashed_definition_vector *new,
                         definition_change_vector *changes);

#endif
