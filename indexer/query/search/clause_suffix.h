/* What Lucene lets follow a term: a distance (`~`, `~2`, `~0.8`), then a boost (`^4`). A boost is
 * read and dropped, since files are ranked by what they define. Private to query/. */
#ifndef SEXTANT_QUERY_SEARCH_CLAUSE_SUFFIX_H
#define SEXTANT_QUERY_SEARCH_CLAUSE_SUFFIX_H

#include <stdbool.h>
#include <stddef.h>

struct suffix {
    bool has_distance;
    double distance; /* negative where the number is left out */
    const char *end; /* where it was looked for, if there is none */
};

struct suffix suffix_read(const char *at);

/* The edits that a distance allows in a word: at most 2. Below 1, it is the share to keep. */
unsigned suffix_edits(struct suffix suffix, size_t word_length);

#endif
