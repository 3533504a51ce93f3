/* The inside of a struct selector. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_SELECTOR_PARTS_H
#define SEXTANT_RESOLVE_SELECTOR_PARTS_H

#include "facts/typed_name.h"
#include "resolve/entity_set.h"
#include "resolve/meaning.h"

struct receivers;

enum selection {
    SELECT_SPELLING,
    SELECT_QUALIFIED, /* a qualified or a mangled name */
    SELECT_SYMBOLS,   /* what a place, or an entity, means */
    SELECT_OPEN,      /* a place that may mean any member of its name */
    SELECT_ENTITIES,  /* what only the compiler can find */
};

struct selected_definition {
    struct indexed_file file;
    uint32_t offset, length;
    enum kind kind;
    const char *made_by, *qualified_name; /* both NULL for one that is written */
};

struct selector {
    enum selection selection;
    struct typed_name name;
    GPtrArray *other_names;      /* by which it is imported, or another language knows it */
    struct linker_symbol symbol; /* zero unless the name was typed as a linker spells it */
    GStringChunk *strings;       /* the snapshot's */
    entity_set entities;
    GHashTable *origins, *places;                   /* sets of origin_key and of place_key */
    VECTOR(struct selected_definition) definitions; /* by path */
    GPtrArray *owners; /* as in struct resolver, if all are members of C structs; or NULL */
    struct receivers *receivers;  /* of those members, or NULL */
    uint64_t languages;           /* a set, by language_family */
    struct indexed_file own_file; /* its path is NULL unless a local is meant */
    const char *cut_at;
    bool is_unsure;   /* the place itself is */
    bool is_selected; /* . or -> stands before the place */
    bool may_have_aliases, wants_references;
    bool has_owner, has_members, has_constructors, has_made;
};

/* One of `hits`, which it fills from a loaded file. NULL is failure. */
const struct hit *hit_at_location(struct source *source, struct location at, hit_vector *hits,
                                  GError **error);

/* Whether one of `list` is a symbol of the selector. */
bool selector_has_any(const struct selector *selector, struct resolver *resolver,
                      struct declarations list);

/* Adds to `other_names`, unless it is known or there are too many. */
void selector_add_name(struct selector *selector, const char *name);

/* Adds the names under which files import its symbols. */
void selector_find_aliases(struct selector *selector, struct resolver *resolver);

/* One bit for all the languages that share C's names, and one for each other family. */
static inline uint64_t language_family(enum language language)
{
    return BIT(language_is_c_family(language) || language == LANGUAGE_ASSEMBLY
                   ? LANGUAGE_C
                   : import_rule_of(language)->family);
}

static inline bool keys_have(GHashTable *keys, uint64_t key)
{
    return g_hash_table_contains(keys, GSIZE_TO_POINTER(key));
}

#endif
