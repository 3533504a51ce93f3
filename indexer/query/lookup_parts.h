/* The inside of a struct lookup. Private to query/. */
#ifndef SEXTANT_QUERY_LOOKUP_PARTS_H
#define SEXTANT_QUERY_LOOKUP_PARTS_H

#include "query/entity_set.h"
#include "query/lookup.h"
#include "query/macros/target.h"
#include "query/symbol_fit.h"
#include "query/typed_name.h"

struct lookup {
    struct query *query;
    struct typed_name name;
    struct symbol symbol; /* zero unless the name was typed as a linker spells it */
    unsigned roles, kinds, access;
    bool is_at;       /* only the entity at a place: */
    uint32_t binding; /* ... the local defined here, or for NONE any that is not local */
    GArray *at_file;  /* ... and its file, if the name there may be a local that a macro makes */
    uint32_t at_offset;
    bool unknown_kinds_match;
    entity_set entities; /* if there are any, what the compiler resolved must be one of them */
    bool only_precise;
    GArray *files;
    GArray *made;          /* struct made_definition, offered in place of written ones; or NULL */
    char *cut_at;          /* as query_made_definitions gives it */
    struct target *target; /* NULL if nothing is assumed */
};

static inline bool lookup_is_qualified(const struct lookup *lookup)
{
    return *lookup->name.qualifier || lookup->name.is_rooted || lookup->symbol.name.name;
}

/* Judges a loaded file. `hits` (struct hit) is scratch space. */
typedef bool lookup_file_test(struct lookup *lookup, struct source *source, GArray *hits);

/* Reads `files` until one passes. */
bool lookup_any_file(struct lookup *lookup, const GArray *files, lookup_file_test *passes,
                     bool *is_found, GError **error);

/* Where no definition is written, sets `made`, and puts the files of those in the list. */
bool lookup_infer_definitions(struct lookup *lookup, GError **error);

/* As lookup_hits, where `made` is set, before any assumptions apply. */
void lookup_made_hits(const struct lookup *lookup, const struct source *source, GArray *hits);

#endif
