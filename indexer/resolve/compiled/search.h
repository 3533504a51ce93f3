/* What the steps of resolve_compiled share. Private to this folder. */
#ifndef SEXTANT_RESOLVE_COMPILED_SEARCH_H
#define SEXTANT_RESOLVE_COMPILED_SEARCH_H

#include "resolve/compiled/compiled.h"

struct compiled_search {
    struct snapshot *snapshot;
    const struct compiled_request *request;
    bool *is_found; /* by symbol */
    struct source *source;
    GError *error; /* which ends the search */
};

/* Returns false after any failure. */
bool search_load(struct compiled_search *search, const struct indexed_file *file);

/* Replaces the contents of `hits` with the loaded file's definitions of functions of that name. */
void search_functions(struct compiled_search *search, const char *name, hit_vector *hits);

/* made_functions.c and labels.c: for the symbols that nothing defines under their whole name. */
void search_made_functions(struct compiled_search *search);
void search_prefixed_labels(struct compiled_search *search);

#endif
