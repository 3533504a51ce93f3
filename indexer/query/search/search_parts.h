/* The inside of a struct search. Private to query/search/. */
#ifndef SEXTANT_QUERY_SEARCH_SEARCH_PARTS_H
#define SEXTANT_QUERY_SEARCH_SEARCH_PARTS_H

#include "preproc/target.h"
#include "query/search/term.h"
#include "util/vector.h"

struct search {
    struct search_context context;
    struct clause *root;
    GPtrArray *terms;  /* in the order written */
    uint8_t *verdicts; /* of the whole query, for each file */
    u32_vector order;  /* the numbers of the files that are not NO, sorted */
    unsigned covered;  /* BIT(enum covered) */
    bool sorts_hot;
    struct target *target; /* NULL if nothing is assumed */
};

/* Reads the candidates that an import has, to narrow the order by `covered` and sort it by heat. */
bool search_weigh(struct search *search, GError **error);

#endif
