#include "extract/scan/characters.h"

#include "util/byte_masks.h"
#include "util/unspaced.h"

size_t wide_letter_length(const char *at, const char *end)
{
    gunichar letter = g_utf8_get_char_validated(at, end - at);
    if (letter >= (gunichar)-2 || !(g_unichar_isalnum(letter) || g_unichar_ismark(letter)))
        return 0;
    return (size_t)(g_utf8_next_char(at) - at);
}

bool is_listed_word(struct slice word, const char *list)
{
    /* A NUL in the word would end the comparison early, and match the list's own. */
    if (!word.length || memchr(word.data, 0, word.length))
        return false;
    for (const char *at = list; (at = strchr(at, word.data[0])); at++)
        if ((at == list || at[-1] == ' ') && strncmp(at, word.data, word.length) == 0 &&
            (at[word.length] == ' ' || !at[word.length]))
            return true;
    return false;
}

/* Past the rest of a word that has left ASCII at `at`. It ends where the script changes between
 * one with blanks and one without. */
static const char *skip_wide_prose(const char *start, const char *at, const char *end)
{
    bool is_unspaced = is_unspaced_at(start);
    for (size_t wide; (wide = wide_letter_length(at, end)) && is_unspaced_at(at) == is_unspaced;)
        at = is_unspaced ? at + wide : skip_ascii_word(at + wide, end);
    return at;
}

static void flag_word(struct analysis *analysis, const char *start, const char *end,
                      enum word_flag flag)
{
    if (is_digit(*start) || end - start > PROSE_WORD_MAX)
        return;
    uint32_t word =
        word_table_intern(&analysis->words, (struct slice){start, (size_t)(end - start)});
    analysis->words.words.items[word].flags |= flag;
}

/* Takes the words of plain ASCII, finding 64 bytes' worth at once. Returns where it left off. */
static const char *record_ascii_prose(struct analysis *analysis, const char *at, const char *end,
                                      enum word_flag flag, bool escapes)
{
    const char *text_end = analysis->text.data + analysis->text.length;
    while (at < end && text_end - at >= WIDE_MASK_BYTES) {
        if (wide_bytes_between(at, 0x80, 0xff) || (escapes && wide_bytes_between(at, '\\', '\\')))
            break;
        uint64_t inside = wide_bytes_between(at, 'a', 'z') | wide_bytes_between(at, 'A', 'Z') |
                          wide_bytes_between(at, '0', '9') | wide_bytes_between(at, '_', '_');
        uint64_t starts = inside & ~(inside << 1);
        uint64_t ends = ~inside & inside << 1;
        if (end - at < WIDE_MASK_BYTES)
            starts &= ((uint64_t)1 << (end - at)) - 1;
        for (; starts && ends; starts &= starts - 1, ends &= ends - 1)
            flag_word(analysis, at + __builtin_ctzll(starts), at + __builtin_ctzll(ends), flag);
        if (starts == 1) /* one word fills them all */
            break;
        at += starts ? __builtin_ctzll(starts) : WIDE_MASK_BYTES;
    }
    return at;
}

void record_prose(struct analysis *analysis, const char *at, const char *end, enum word_flag flag,
                  bool escapes)
{
    const char *text_end = analysis->text.data + analysis->text.length;
    at = record_ascii_prose(analysis, at, end, flag, escapes);
    while (at < end) {
        char first = *at;
        if (!is_ascii_letter(first) && !is_digit(first) &&
            !(G_UNLIKELY(first & 0x80) && wide_letter_length(at, end))) {
            at += escapes && first == '\\' && at + 1 < end ? 2 : 1;
            continue;
        }
        const char *start = at;
        at = skip_ascii_word(at, text_end);
        if (G_UNLIKELY(*at & 0x80))
            at = skip_wide_prose(start, at, text_end);
        flag_word(analysis, start, at, flag);
    }
}
