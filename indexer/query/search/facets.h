/* How the files that a search has found divide by kind, access, language and folder. */
#ifndef SEXTANT_QUERY_SEARCH_FACETS_H
#define SEXTANT_QUERY_SEARCH_FACETS_H

#include "query/search/search.h"

enum facet_type { FACET_KIND, FACET_ACCESS, FACET_LANGUAGE, FACET_FOLDER, FACET_COUNT };

struct facet_value {
    struct slice name; /* as a query spells it; a folder has its slash. Borrowed from the search. */
    guint files;       /* that remain when the search is narrowed to it */
};

struct facet {
    VECTOR(struct facet_value) values; /* most files first */
    bool is_exact;                     /* otherwise there may be more values, and more files */
};

typedef struct facets {
    struct facet of[FACET_COUNT];
} Facets;

/* Counts the files that search_page has found, whose total it gave. Kinds and accesses take
 * reading, which without `counts_all` stops after a few files. `facets` starts as zero, and the
 * caller clears it, even after a failure. */
bool search_facets(struct search *search, struct search_total total, bool counts_all,
                   struct facets *facets, GError **error);
void facets_clear(struct facets *facets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facets, facets_clear)

#endif
