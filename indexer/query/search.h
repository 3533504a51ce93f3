/* The question behind the search form: which files satisfy every field, and where in each.
 *
 * The files come from the postings, so that a caller decodes only the page that it shows. A
 * qualified name is the exception: its candidates are read, to keep the total exact. */
#ifndef SEXTANT_QUERY_SEARCH_H
#define SEXTANT_QUERY_SEARCH_H

#include "query/source.h"

enum search_field {
    SEARCH_DEFS, /* a name, plain or qualified, that the file defines */
    SEARCH_REFS, /* a name that occurs in its code, definitions included */
    /* Part of its path, in any ASCII case; or a glob; or, after a slash, a prefix from the root. */
    SEARCH_PATH,
    SEARCH_FIELD_COUNT
};

struct search_request {
    const char *fields[SEARCH_FIELD_COUNT]; /* NULL where a field is not used */
    const char *file;                       /* if not NULL, no other path matches */
    const char *const *projects;            /* for query_choose_projects; or NULL */
};

/* "defs", "refs" or "path". Static. */
const char *search_field_name(enum search_field field);

struct search;

/* Keeps nothing of `request`; `query` must outlive the result, which the caller owns. */
struct search *search_new(struct query *query, const struct search_request *request,
                          GError **error);
void search_free(struct search *search); /* accepts NULL */

/* Exactly the files that match: struct indexed_file, by folder and then by name, so that any
 * range of them is a stable page in which a folder comes once. Borrowed. */
const GArray *search_files(const struct search *search);

/* Replaces the contents of `hits` (struct hit) with the matches of all name fields in a loaded
 * file of the list, each once, in order of offset. */
void search_hits(struct search *search, struct source *source, GArray *hits);

/* Names close to that in `field`; none if some file has the name itself, as it is then no
 * misspelling. The caller owns the array, which frees its strings. NULL is failure. */
GPtrArray *search_suggest(struct search *search, enum search_field field, GError **error);

#endif
