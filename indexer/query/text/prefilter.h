/* A prefilter: what a text must hold for a regular expression to match in it: strings, joined by
 * AND and OR. A prefilter may let through text that does not match, but never the reverse. An ASCII
 * capital stands for either case. NULL needs nothing. */
#ifndef SEXTANT_QUERY_TEXT_PREFILTER_H
#define SEXTANT_QUERY_TEXT_PREFILTER_H

#include "snapshot/snapshot.h"
#include "store/trigrams.h"

struct prefilter {
    enum prefilter_type { PREFILTER_STRING, PREFILTER_ALL, PREFILTER_ANY } type;
    char *string;     /* not empty */
    GPtrArray *parts; /* at least two, none NULL */
};

/* `expression` must be one that PCRE2 accepts. The caller owns the result. */
struct prefilter *prefilter_of_expression(const char *expression, bool ignores_case);

/* The second takes over both operands. */
struct prefilter *prefilter_string(const char *string);
struct prefilter *prefilter_join(enum prefilter_type type, struct prefilter *left,
                                 struct prefilter *right);
void prefilter_free(struct prefilter *prefilter);

/* An expression, for bytes with case ignored, that is quick to look for and that matches in each
 * line that meets the prefilter; NULL if there is none. The caller frees it. */
char *prefilter_line_pattern(const struct prefilter *prefilter);

/* Sets `*contents` to the ids (int64_t, rising) of the contents whose trigrams may meet the
 * prefilter, which the caller frees; or to NULL if trigrams rule nothing out. */
bool prefilter_find_contents(const struct prefilter *prefilter, struct snapshot *snapshot,
                             id_vector **contents, GError **error);

#endif
