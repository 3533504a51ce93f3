/* What a text must hold for a regular expression to match in it: strings, joined by AND and OR.
 * A need may let through text that does not match, but never the reverse. An ASCII capital
 * stands for either case. NULL needs nothing. */
#ifndef SEXTANT_QUERY_TEXT_NEED_H
#define SEXTANT_QUERY_TEXT_NEED_H

#include "query/query.h"

struct need {
    enum need_type { NEED_STRING, NEED_ALL, NEED_ANY } type;
    char *string;     /* not empty */
    GPtrArray *parts; /* at least two, none NULL */
};

/* `expression` must be one that PCRE2 accepts. The caller owns the result. */
struct need *need_of_expression(const char *expression, bool ignores_case);

/* The second takes over both operands. */
struct need *need_string(const char *string);
struct need *need_join(enum need_type type, struct need *left, struct need *right);
void need_free(struct need *need);

/* An expression, for bytes with case ignored, that is quick to look for and that matches in each
 * line that meets the need; NULL if there is none. The caller frees it. */
char *need_clue(const struct need *need);

/* Sets `*contents` to the ids (int64_t, rising) of the contents whose trigrams may meet the need,
 * which the caller frees; or to NULL if trigrams rule nothing out. */
bool need_find_contents(const struct need *need, struct query *query, GArray **contents,
                        GError **error);

#endif
