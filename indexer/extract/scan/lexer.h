/* Turns bytes into tokens, spans and words. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_LEXER_H
#define SEXTANT_EXTRACT_SCAN_LEXER_H

#include "extract/scan/scan.h"

struct lexer {
    struct analysis *analysis;
    const char *at, *end;
    unsigned line_ends; /* since the last code token */
    int32_t depth;      /* of brackets in code */
    bool has_at_sign;   /* in code */
    GString *scratch;
};

enum lex_mode {
    LEX_CODE,  /* to the end of the text, or past a # that starts a line */
    LEX_LINE,  /* to the end of the logical line */
    LEX_TOKEN, /* as LEX_CODE, but only what starts at the position, and the blanks after it */
};

/* Appends to `tokens`. Returns whether it stopped for a directive. */
bool lex_tokens(struct lexer *lexer, token_vector *tokens, enum lex_mode mode);

/* The kind of a punctuator in a language where each is one byte; TOKEN_END for any other byte. */
enum token_kind plain_punctuator_kind(char byte);

/* Passes blanks, comments and splices, within the logical line. */
void lex_skip_blanks(struct lexer *lexer);

/* The word at the lexer's position, which it passes without recording an occurrence; or NONE. */
uint32_t lex_word(struct lexer *lexer);

/* Records an occurrence of `word`, from `start` to the lexer's position. Returns its index. */
uint32_t lex_add_occurrence(struct lexer *lexer, const char *start, uint32_t word);

/* Takes the rest of the logical line, but for its comments, as spans of `kind`. */
void lex_rest_as_spans(struct lexer *lexer, enum span_kind kind);

static inline uint32_t lex_offset(const struct lexer *lexer)
{
    return (uint32_t)(lexer->at - lexer->analysis->text.data);
}

#endif
