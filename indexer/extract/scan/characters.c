#include "extract/scan/characters.h"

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
    for (const char *at = list; word.length && (at = strchr(at, word.data[0])); at++)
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

void record_prose(struct analysis *analysis, const char *at, const char *end, enum word_flag flag,
                  bool escapes)
{
    const char *text_end = analysis->text.data + analysis->text.length;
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
        if (is_digit(first) || at - start > PROSE_WORD_MAX)
            continue;
        uint32_t word =
            word_table_intern(&analysis->words, (struct slice){start, (size_t)(at - start)});
        analysis->words.words.items[word].flags |= flag;
    }
}
