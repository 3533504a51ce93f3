/* How a query may be changed: conditions to drop, values to narrow by, and corrections. */
#ifndef SEXTANT_QUERY_SEARCH_REFINEMENT_H
#define SEXTANT_QUERY_SEARCH_REFINEMENT_H

#include "query/search/search.h"

/* One of the things that every file must satisfy, such as `kmalloc` or `-path:drivers`. */
struct search_condition {
    struct search_place place;
    bool is_filter; /* it finds no lines itself */
    bool is_folder; /* it is a folder from the root, as in /lib/ */
};
DEFINE_VECTOR(search_condition_vector, struct search_condition)

/* In the order typed. The caller owns the result. */
search_condition_vector *search_conditions(const struct search *search);

/* These two change one field of a request, whose new value lives in `strings`. Places before the
 * change stay valid. */
void search_request_replace(struct search_request *request, struct search_place place,
                            const char *text, GStringChunk *strings);
void search_request_add(struct search_request *request, enum search_field field, const char *text,
                        GStringChunk *strings);

/* Whether it is worth correcting even if it finds something: it starts with a prefix and a blank,
 * as in `def: main`, or a qualified name has an owner that the index lacks. */
bool search_seems_mistyped(const struct search *search);

/* What may have been meant in place of the first misspelt word, name, owner or prefix, which is at
 * `*place`. The caller owns the array, which frees its strings. NULL is failure. */
GPtrArray *search_corrections(struct search *search, struct search_place *place, GError **error);

#endif
