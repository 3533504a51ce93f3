/* POSIX regular expressions with GNU's additions, as the users of Global and cscope write them. */
#ifndef SEXTANT_QUERY_TEXT_POSIX_PATTERN_H
#define SEXTANT_QUERY_TEXT_POSIX_PATTERN_H

#include <stdbool.h>

/* Whether `pattern` has a character that is special in an extended expression. */
bool posix_pattern_is_regex(const char *pattern);

/* The same expression for regex_new or grep_new, which report any fault. The caller frees it. */
char *posix_pattern_translate(const char *pattern, bool is_basic);

#endif
