/* The scripts in which no blank parts a word from the next, or from a Latin name beside it:
 *
 *     // 关机前必须调用fan_off函数
 *
 * Korean has blanks, but joins its particles to the word before. */
#ifndef SEXTANT_UTIL_UNSPACED_H
#define SEXTANT_UTIL_UNSPACED_H

#include <glib.h>
#include <stdbool.h>

#define UNSPACED_RANGES(RANGE)                          \
    RANGE(0e00, 0eff)   /* Thai and Lao */              \
    RANGE(1000, 109f)   /* Myanmar */                   \
    RANGE(1780, 17ff)   /* Khmer */                     \
    RANGE(2e80, 9fff)   /* Han, kana and their signs */ \
    RANGE(ac00, d7af)   /* Hangul */                    \
    RANGE(f900, faff)   /* more Han */                  \
    RANGE(ff66, ff9f)   /* half-width kana */           \
    RANGE(20000, 3ffff) /* rare Han */

/* The inside of a PCRE2 class. */
#define UNSPACED_RANGE_TEXT(first, last) "\\x{" #first "}-\\x{" #last "}"
#define UNSPACED_CLASS UNSPACED_RANGES(UNSPACED_RANGE_TEXT)

/* Whether a character of theirs starts at `at`. A NUL must follow the text. */
static inline bool is_unspaced_at(const char *at)
{
    gunichar character = *at & 0x80 ? g_utf8_get_char_validated(at, -1) : 0;
#define UNSPACED_RANGE_TEST(first, last) (character >= 0x##first && character <= 0x##last) ||
    return UNSPACED_RANGES(UNSPACED_RANGE_TEST) false;
#undef UNSPACED_RANGE_TEST
}

#endif
