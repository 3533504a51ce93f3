/* PCRE2, compiled to machine code, over text that need not be UTF-8. A compiled expression may be
 * used by many threads at once, each with a matcher of its own. */
#ifndef SEXTANT_QUERY_TEXT_REGEX_H
#define SEXTANT_QUERY_TEXT_REGEX_H

#include "util/error.h"
#include "util/slice.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum regex_flag {
    REGEX_IGNORE_CASE = 1,
    REGEX_WHOLE = 2, /* only all of the subject */
    REGEX_BYTES = 4, /* a byte is a character, and only ASCII has case */
    REGEX_AT_START = 8,
};

struct regex;

/* The caller owns the result. Fails with ERROR_INVALID, and then sets `*place`, unless that is
 * NULL, to the offset of the fault. */
struct regex *regex_new(const char *expression, unsigned flags, size_t *place, GError **error);
void regex_free(struct regex *regex); /* accepts NULL */

typedef struct regex_matcher RegexMatcher;

/* `deadline` is a monotonic time, or 0 for none. The caller owns the result. */
struct regex_matcher *regex_matcher_new(int64_t deadline);
void regex_matcher_free(struct regex_matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegexMatcher, regex_matcher_free)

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

/* The characters that a regular expression takes for the same when it ignores case.
 * Adds each to `variants` as a string that the array must free. ASCII letters come as capitals
 * only, since the index folds those itself. */
void case_variants_add(GPtrArray *variants, gunichar character);

/* POSIX regular expressions with GNU's additions, as the users of Global and cscope write them.
 * Whether `pattern` has a character that is special in an extended expression. */
bool posix_pattern_is_regex(const char *pattern);

/* The same expression for regex_new or grep_new, which report any fault. The caller frees it. */
char *posix_pattern_translate(const char *pattern, bool is_basic);

#endif
