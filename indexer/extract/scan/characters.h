/* Classes of bytes, for text that a NUL follows. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_CHARACTERS_H
#define SEXTANT_EXTRACT_SCAN_CHARACTERS_H

#include "facts/analysis.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline bool is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

static inline bool is_ascii_letter(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26 || byte == '_';
}

/* Past the line end at `at`. */
static inline const char *skip_line_end(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

/* Past any backslashes that end their lines. Like compilers, it allows blanks after one. */
static inline const char *skip_splices(const char *at)
{
    while (G_UNLIKELY(*at == '\\')) {
        const char *after = at + 1;
        while (*after == ' ' || *after == '\t')
            after++;
        if (!is_line_end(*after))
            break;
        at = skip_line_end(after);
    }
    return at;
}

/* Past ASCII letters, digits and underscores. */
static inline const char *skip_ascii_word(const char *at, const char *end)
{
#ifdef __SSE2__
    /* A byte loop mispredicts once a word, which costs more than all of this. */
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i folded = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
        __m128i letters = _mm_and_si128(_mm_cmpgt_epi8(folded, _mm_set1_epi8('a' - 1)),
                                        _mm_cmplt_epi8(folded, _mm_set1_epi8('z' + 1)));
        __m128i digits = _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('0' - 1)),
                                       _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1)));
        __m128i lines = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_'));
        unsigned inside =
            (unsigned)_mm_movemask_epi8(_mm_or_si128(_mm_or_si128(letters, digits), lines));
        if (inside != 0xffff)
            return at + __builtin_ctz(~inside);
    }
#endif
    while (at < end && (is_ascii_letter(*at) || is_digit(*at)))
        at++;
    return at;
}

/* Whether `word` is in a list that has blanks between its words. */
bool is_listed_word(struct slice word, const char *list);

/* The length of the UTF-8 letter, digit or mark at `at`; 0 for anything else. */
size_t wide_letter_length(const char *at, const char *end);

/* Past the rest of a word, UTF-8 included. */
static inline const char *skip_word(const char *at, const char *end)
{
    for (;;) {
        at = skip_ascii_word(at, end);
        size_t wide = G_UNLIKELY(*at & 0x80) ? wide_letter_length(at, end) : 0;
        if (wide == 0)
            return at;
        at += wide;
    }
}

/* Longer ones are encoded data, which nobody looks up as a word. */
enum { PROSE_WORD_MAX = 128 };

/* Flags each word from `at` to `end`. With `escapes`, the letter after a backslash is no part
 * of one. */
void record_prose(struct analysis *analysis, const char *at, const char *end, enum word_flag flag,
                  bool escapes);

#endif
