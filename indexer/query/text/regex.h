/* PCRE2, compiled to machine code, over text that need not be UTF-8. A compiled expression may be
 * used by many threads at once, each with a matcher of its own. */
#ifndef SEXTANT_QUERY_TEXT_REGEX_H
#define SEXTANT_QUERY_TEXT_REGEX_H

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>

enum regex_flag {
    REGEX_IGNORE_CASE = 1,
    REGEX_WHOLE = 2, /* only all of the subject */
    REGEX_BYTES = 4, /* a byte is a character, and only ASCII has case */
};

struct regex;

/* The caller owns the result. Fails with ERROR_INVALID, and then sets `*place`, unless that is
 * NULL, to the offset of the fault. */
struct regex *regex_new(const char *expression, unsigned flags, size_t *place, GError **error);
void regex_free(struct regex *regex); /* accepts NULL */

struct regex_matcher;

/* `deadline` is a monotonic time, or 0 for none. The caller owns the result. */
struct regex_matcher *regex_matcher_new(int64_t deadline);
void regex_matcher_free(struct regex_matcher *matcher);

struct regex_match {
    size_t start, end;
};

/* The first match at or after `from`. */
bool regex_find(const struct regex *regex, struct regex_matcher *matcher, struct slice subject,
                size_t from, struct regex_match *match);

bool regex_matches(const struct regex *regex, struct regex_matcher *matcher, struct slice subject);

/* Whether a search took too many steps or passed the deadline. None finds anything after that. */
bool regex_gave_up(const struct regex_matcher *matcher);

/* Appends an expression that matches just `text`. */
void regex_append_literal(GString *expression, struct slice text);

#endif
