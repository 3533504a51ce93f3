#include "extract/scan/prose.h"

#include "extract/scan/characters.h"

void prose_start(struct analysis *analysis, struct slice text, enum language language)
{
    analysis->text = text;
    analysis->language = language;
    analysis->limit = NULL;
    word_table_reset(&analysis->words, &(struct word_table){0});
    analysis->occurrences.count = analysis->regions.count = 0;
    analysis->conditions.count = analysis->spans.count = 0;
}

void prose_flag_words(struct analysis *analysis, uint32_t start, uint32_t end, enum word_flag flag)
{
    const char *text = analysis->text.data;
    record_prose(analysis, text + start, text + end, flag, flag == WORD_IN_STRING);
}

void prose_take_as_names(struct analysis *analysis)
{
    const char *text = analysis->text.data;
    const char *end = text + analysis->text.length;
    for (const char *at = text; at < end;) {
        struct slice word = {at, (size_t)(skip_word(at, end) - at)};
        at += MAX(word.length, 1);
        /* A run of Chinese text may hold words of its own. */
        if (word.length && skip_ascii_word(word.data, at) < at)
            record_prose(analysis, word.data, at, WORD_IN_TEXT, false);
        if (word.length && word.length <= PROSE_WORD_MAX && !is_digit(*word.data))
            *vector_push(&analysis->occurrences) =
                (struct occurrence){.offset = (uint32_t)(word.data - text),
                                    .length = (uint32_t)word.length,
                                    .word = word_table_intern(&analysis->words, word),
                                    .qualifier = NONE,
                                    .binding = NONE};
    }
}
