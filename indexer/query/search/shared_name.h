/* The symbols that share the name which a search asks for, likeliest first.
 *
 * Resolving every use would take too long for a result page, so use is estimated from the postings:
 * as the files that have the name and lie near enough to use the symbol. This only orders symbols,
 * and never decides what an occurrence means. */
#ifndef SEXTANT_QUERY_SEARCH_SHARED_NAME_H
#define SEXTANT_QUERY_SEARCH_SHARED_NAME_H

#include "query/search/search.h"

struct shared_symbol {
    const char *name; /* these two are borrowed from the search */
    const char *path; /* of its first definition, or else of its declaration */
    char *qualified_name;
    char *parameters; /* of a C++ function, with what follows them; else NULL */
    uint64_t id;      /* as in struct symbol; 0 for a declaration */
    enum kind kind;
    uint32_t offset, line;
    bool is_defined, is_peripheral;
    uint64_t score;
};

static inline void shared_symbol_clear(struct shared_symbol *symbol)
{
    g_free(symbol->qualified_name);
    g_free(symbol->parameters);
}

DEFINE_OWNING_VECTOR(shared_symbol_vector, struct shared_symbol, shared_symbol_clear)

/* Borrowed; empty unless the query asks for one plain name; NULL is failure. Sets `*has_more` to
 * whether some files that define the name were not read. */
const shared_symbol_vector *search_symbols(struct search *search, bool *has_more, GError **error);

#endif
