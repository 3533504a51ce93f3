/* The inside of a struct lookup. Private to resolve/. */
#ifndef SEXTANT_QUERY_SYMBOLS_LOOKUP_PARTS_H
#define SEXTANT_QUERY_SYMBOLS_LOOKUP_PARTS_H

#include "facts/typed_name.h"
#include "preproc/target.h"
#include "resolve/entity_set.h"
#include "resolve/lookup.h"
#include "resolve/macros/made_names.h"
#include "resolve/symbol_fit.h"

struct lookup {
    struct snapshot *snapshot;
    struct typed_name name;
    struct linker_symbol symbol; /* zero unless the name was typed as a linker spells it */
    unsigned roles, kinds, access;
    bool is_at;       /* only the entity at a place: */
    uint32_t binding; /* ... the local defined here, or for NONE any that is not local */
    file_vector
        *at_file; /* ... and its file, if the name there may be a local that a macro makes */
    uint32_t at_offset;
    bool unknown_kinds_match;
    entity_set entities; /* if there are any, what the compiler resolved must be one of them */
    bool only_precise;
    file_vector *files;
    made_definition_vector
        *made;             /* struct made_definition, offered in place of written ones; or NULL */
    char *cut_at;          /* as made_definitions_find gives it */
    struct target *target; /* NULL if nothing is assumed */
};

static inline bool lookup_is_qualified(const struct lookup *lookup)
{
    return *lookup->name.qualifier || lookup->name.is_rooted || lookup->symbol.name.name;
}

/* Judges a loaded file. `hits` is scratch space. */
typedef bool lookup_file_test(struct lookup *lookup, struct source *source, hit_vector *hits);

/* Reads `files` until one passes. */
bool lookup_any_file(struct lookup *lookup, const file_vector *files, lookup_file_test *passes,
                     bool *is_found, GError **error);

/* Where no definition is written, sets `made`, and puts the files of those in the list. */
bool lookup_infer_definitions(struct lookup *lookup, GError **error);

/* As lookup_hits, where `made` is set, before any assumptions apply. */
void lookup_made_hits(const struct lookup *lookup, const struct source *source, hit_vector *hits);

#endif
