/* The inside of a struct search. Private to query/search/. */
#ifndef SEXTANT_QUERY_SEARCH_SEARCH_PARTS_H
#define SEXTANT_QUERY_SEARCH_SEARCH_PARTS_H

#include "preproc/target.h"
#include "query/search/shared_name.h"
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
    struct target *target;             /* NULL if nothing is assumed */
    VECTOR(const struct term *) words; /* the unquoted ones that all files must have, if several */
    shared_symbol_vector *symbols;     /* NULL until they are asked for */
    bool has_more_symbols;
};

/* Reads the candidates that an import has, to narrow the order by `covered` and sort it by heat. */
bool search_weigh(struct search *search, GError **error);

/* Sorts the files that define the query's name by their best symbols. */
bool search_rank_definitions(struct search *search, GError **error);

void search_note_words(struct search *search);

/* Appends those of `hits` that are on a line with all of them. */
void search_find_together(const struct search *search, struct source *source,
                          const hit_vector *hits, hit_vector *together);

/* Moves the files in which one line has all those words to the front. It reads only some. */
bool search_rank_lines(struct search *search, GError **error);

#endif
