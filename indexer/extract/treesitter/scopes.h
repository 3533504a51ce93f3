/* Nested scopes, and the names that each defines. Private to the engine.
 *
 * Scopes are numbered as they open; 0 is the file. All definitions come first, in order of offset,
 * and then all lookups, in that order too. */
#ifndef SEXTANT_EXTRACT_TREESITTER_SCOPES_H
#define SEXTANT_EXTRACT_TREESITTER_SCOPES_H

#include "extract/treesitter/marks.h"

struct grammar_scope {
    uint32_t start, parent;
    enum scope_type type;
    unsigned depth;
};

struct scoped_name {
    uint32_t scope, word;
    enum name_space space;
};

struct scope_entry {
    uint32_t occurrence; /* its definition; NONE if an outer scope has that */
    uint32_t seen_from;
    uint32_t next;   /* the one that shadows it in the same scope, or NONE */
    bool is_of_file; /* with no occurrence: skip the scopes in between */
};

struct scopes {
    VECTOR(struct grammar_scope) all;
    VECTOR(struct scope_entry) entries;
    GHashTable *chains; /* of entries, by struct scoped_name */
};

void scopes_init(struct scopes *scopes);
void scopes_release(struct scopes *scopes);

/* Returns the new scope, or `parent` where nesting is past all reason. */
uint32_t scopes_open(struct scopes *scopes, uint32_t parent, enum scope_type type, uint32_t start);

/* The scope that a definition in `scope` goes to, or NONE. */
uint32_t scopes_owner(const struct scopes *scopes, uint32_t scope, const struct mark *definition);

/* Whether the name has an entry in its scope, or in one around it up to `outermost`. */
bool scopes_have(const struct scopes *scopes, struct scoped_name name, uint32_t outermost);

/* With a `seen_from` of 0, a scope's first entry of a name holds in all of it, and a later one
 * from `offset` on. */
void scopes_define(struct scopes *scopes, struct scoped_name name, uint32_t offset,
                   struct scope_entry entry);

/* The occurrence that defines the name used at `offset`, or NONE. */
uint32_t scopes_look_up(struct scopes *scopes, struct scoped_name name, uint32_t offset);

#endif
