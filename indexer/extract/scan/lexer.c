#include "extract/scan/lexer.h"

#include "extract/scan/characters.h"
#include "extract/scan/keywords.h"
#include "extract/scan/literals.h"

static uint32_t offset_of(const struct lexer *lexer, const char *at)
{
    return (uint32_t)(at - lexer->analysis->text.data);
}

void lex_skip_blanks(struct lexer *lexer)
{
    const char *before;
    do {
        before = lexer->at;
        while (*lexer->at == ' ' || *lexer->at == '\t' || *lexer->at == '\f')
            lexer->at++;
        lexer->at =
            *lexer->at == '/' ? skip_comment(lexer->analysis, lexer->at) : skip_splices(lexer->at);
    } while (before != lexer->at);
}

void lex_rest_as_spans(struct lexer *lexer, enum span_kind kind)
{
    for (lex_skip_blanks(lexer); lexer->at < lexer->end && !is_line_end(*lexer->at);
         lex_skip_blanks(lexer))
        lexer->at = skip_directive_text(lexer->analysis, lexer->at, kind);
}

static const char *skip_number(const char *at, const char *end)
{
    for (;;) {
        at = skip_ascii_word(at, end);
        char last = (char)(at[-1] | 0x20);
        bool is_exponent = (*at == '+' || *at == '-') && (last == 'e' || last == 'p');
        bool is_separator = *at == '\'' && g_ascii_isxdigit(at[1]);
        if (*at != '.' && !is_exponent && !is_separator)
            return at;
        at++;
    }
}

static inline const char *skip_name(const char *at, const char *end)
{
    for (;; at++) {
        at = skip_word(at, end);
        if (G_LIKELY(*at != '$' &&
                     (*at != '\\' || (at[1] | 0x20) != 'u' || !g_ascii_isxdigit(at[2]))))
            return at;
    }
}

/* The word of a name that splices break, and that starts with the bytes up to `*at`. */
static uint32_t join_name(struct lexer *lexer, const char *start, const char **at)
{
    g_string_truncate(lexer->scratch, 0);
    for (const char *end = *at; end > start; end = skip_name(start, lexer->end)) {
        g_string_append_len(lexer->scratch, start, end - start);
        *at = end;
        start = skip_splices(end);
    }
    return word_table_intern_copy(&lexer->analysis->words, slice_of_string(lexer->scratch));
}

static inline uint32_t intern_name(struct lexer *lexer, const char *start, const char **at)
{
    if (G_UNLIKELY(**at == '\\'))
        return join_name(lexer, start, at);
    return word_table_intern(&lexer->analysis->words, (struct slice){start, (size_t)(*at - start)});
}

uint32_t lex_word(struct lexer *lexer)
{
    const char *start = lexer->at;
    if (is_digit(*start))
        return NONE;
    lexer->at = skip_name(start, lexer->end);
    return lexer->at == start ? NONE : intern_name(lexer, start, &lexer->at);
}

static inline uint32_t add_occurrence(struct lexer *lexer, const char *start, const char *end,
                                      uint32_t word)
{
    *vector_push(&lexer->analysis->occurrences) = (struct occurrence){
        .offset = offset_of(lexer, start),
        .length = (uint32_t)(end - start),
        .word = word,
        .qualifier = NONE,
        .binding = NONE,
    };
    return (uint32_t)lexer->analysis->occurrences.count - 1;
}

uint32_t lex_add_occurrence(struct lexer *lexer, const char *start, uint32_t word)
{
    return add_occurrence(lexer, start, lexer->at, word);
}

/* Reads a name, a keyword or a prefixed literal into `token`, and returns its end. */
static inline const char *lex_name(struct lexer *lexer, const char *start, struct token *token)
{
    const char *at = skip_name(start, lexer->end);
    if (G_UNLIKELY(*at == '"' || *at == '\'')) {
        const char *end = skip_literal(lexer->analysis, start, at);
        if (end) {
            token->kind = TOKEN_STRING;
            return end;
        }
    }
    uint32_t number = intern_name(lexer, start, &at);
    struct word *word = &lexer->analysis->words.words.items[number];
    if (word->keyword && !(word->keyword & KEYWORD_CXX_ONLY)) {
        word->flags |= WORD_IN_TEXT;
        token->kind = word->keyword;
        token->link = number;
        return at;
    }
    token->kind = TOKEN_NAME;
    token->link = add_occurrence(lexer, start, at, number);
    /* "isn't": no literal can follow a name directly. */
    return at + (G_UNLIKELY(*at == '\'') && is_ascii_letter(at[1]) && at[2] != '\'');
}

#define PUNCTUATOR(length, token_kind) (*kind = (token_kind), at + (length))

/* Past the punctuator at `at`. For a byte that is none, `*kind` is TOKEN_END. */
static inline const char *lex_punctuator(const char *at, uint8_t *kind)
{
    char next = at[1];
    switch (*at) {
    case ':':
        return next == ':' ? PUNCTUATOR(2, TOKEN_SCOPE) : PUNCTUATOR(1, TOKEN_COLON);
    case '.':
        if (next == '.' && at[2] == '.')
            return PUNCTUATOR(3, TOKEN_ELLIPSIS);
        return next == '*' ? PUNCTUATOR(2, TOKEN_OPERATOR) : PUNCTUATOR(1, TOKEN_DOT);
    case '-':
    case '+':
        if (*at == '-' && next == '>')
            return at[2] == '*' ? PUNCTUATOR(3, TOKEN_OPERATOR) : PUNCTUATOR(2, TOKEN_ARROW);
        if (next == *at)
            return PUNCTUATOR(2, TOKEN_STEP);
        return next == '=' ? PUNCTUATOR(2, TOKEN_UPDATE) : PUNCTUATOR(1, TOKEN_SIGN);
    case '*':
        return next == '=' ? PUNCTUATOR(2, TOKEN_UPDATE) : PUNCTUATOR(1, TOKEN_STAR);
    case '&':
        if (next == '&')
            return PUNCTUATOR(2, TOKEN_AND);
        return next == '=' ? PUNCTUATOR(2, TOKEN_UPDATE) : PUNCTUATOR(1, TOKEN_AMPERSAND);
    case '|':
    case '^':
    case '%':
    case '/':
        if (*at == '|' && next == '|')
            return PUNCTUATOR(2, TOKEN_OR);
        return next == '=' ? PUNCTUATOR(2, TOKEN_UPDATE) : PUNCTUATOR(1, TOKEN_OPERATOR);
    case '=':
        return next == '=' ? PUNCTUATOR(2, TOKEN_OPERATOR) : PUNCTUATOR(1, TOKEN_ASSIGN);
    case '!':
        return next == '=' ? PUNCTUATOR(2, TOKEN_OPERATOR) : PUNCTUATOR(1, TOKEN_NOT);
    case '<':
        if (next == '<')
            return at[2] == '=' ? PUNCTUATOR(3, TOKEN_UPDATE) : PUNCTUATOR(2, TOKEN_OPERATOR);
        if (next == '=')
            return PUNCTUATOR(at[2] == '>' ? 3 : 2, TOKEN_OPERATOR);
        return PUNCTUATOR(1, TOKEN_LESS);
    case '>':
        if (next == '>' && at[2] == '=')
            return PUNCTUATOR(3, TOKEN_UPDATE);
        return next == '=' ? PUNCTUATOR(2, TOKEN_OPERATOR) : PUNCTUATOR(1, TOKEN_GREATER);
    case '~':
        return PUNCTUATOR(1, TOKEN_TILDE);
    case '?':
        return PUNCTUATOR(1, TOKEN_QUESTION);
    case '#':
        return PUNCTUATOR(next == '#' ? 2 : 1, TOKEN_HASH);
    default:
        return PUNCTUATOR(1, TOKEN_END);
    }
}

/* Tokens of one byte, whatever follows it. */
static const uint8_t lone_bytes[256] = {
    ['('] = TOKEN_OPEN_PAREN,    [')'] = TOKEN_CLOSE_PAREN, ['['] = TOKEN_OPEN_BRACKET,
    [']'] = TOKEN_CLOSE_BRACKET, ['{'] = TOKEN_OPEN_BRACE,  ['}'] = TOKEN_CLOSE_BRACE,
    [';'] = TOKEN_SEMICOLON,     [','] = TOKEN_COMMA,
};

enum token_kind plain_punctuator_kind(char byte)
{
    if (lone_bytes[(unsigned char)byte])
        return lone_bytes[(unsigned char)byte];
    uint8_t kind;
    lex_punctuator((char[3]){byte}, &kind);
    return kind == TOKEN_END && g_ascii_ispunct(byte) ? TOKEN_OPERATOR : kind;
}

/* Reads what starts at `at` and returns its end. If it is no token, the kind stays TOKEN_END. */
static inline const char *lex_token(struct lexer *lexer, const char *at, struct token *token)
{
    char first = *at;
    if (is_ascii_letter(first))
        return lex_name(lexer, at, token);
    token->kind = lone_bytes[(unsigned char)first];
    if (token->kind)
        return at + 1;
    if (is_digit(first) || (first == '.' && is_digit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return skip_number(at + 1, lexer->end);
    }
    const char *end = NULL;
    if (first == '"' || first == '\'') {
        end = skip_literal(lexer->analysis, at, at);
        token->kind = end ? TOKEN_STRING : TOKEN_END;
    } else if (first == '/') {
        end = skip_comment(lexer->analysis, at);
    } else if (first == '\\') {
        end = skip_splices(at);
    } else if (first == '$' || ((first & 0x80) && wide_letter_length(at, lexer->end))) {
        end = lex_name(lexer, at, token);
    }
    return end && end != at ? end : lex_punctuator(at, &token->kind);
}

/* Tables of numbers are most of some files, and say nothing: only a list's ends are kept. */
static bool continues_number_list(const token_vector *tokens)
{
    const struct token *last = vector_last(tokens);
    return last[0].kind == TOKEN_COMMA && last[-1].kind == TOKEN_NUMBER &&
           last[-2].kind == TOKEN_COMMA && last[-3].kind == TOKEN_NUMBER;
}

bool lex_tokens(struct lexer *lexer, token_vector *tokens, enum lex_mode mode)
{
    const char *at = lexer->at;
    const char *const stop = mode == LEX_TOKEN ? MIN(at + 1, lexer->end) : lexer->end;
    const size_t first_token = tokens->count;
    unsigned line_ends = mode != LEX_LINE ? lexer->line_ends : 0;
    int32_t depth = 0;
    bool found_directive = false;

    for (;;) {
        while (*at == ' ' || *at == '\t')
            at++;
        if (is_line_end(*at) && mode == LEX_CODE) {
            at = skip_line_end(at);
            line_ends++;
            continue;
        }
        if (is_line_end(*at) || at >= stop)
            break;
        if (*at == '#' && line_ends) {
            at++;
            found_directive = true;
            break;
        }
        struct token token = {.offset = offset_of(lexer, at)};
        const char *start = at;
        at = lex_token(lexer, at, &token);
        if (token.kind == TOKEN_END) {
            lexer->has_at_sign |= *start == '@';
            continue;
        }
        token.length = (uint16_t)MIN(at - start, UINT16_MAX);
        token.flags =
            (line_ends > 0 ? TOKEN_STARTS_LINE : 0) | (line_ends > 1 ? TOKEN_AFTER_GAP : 0);
        line_ends = 0;
        depth += token_opens(token.kind) - token_closes(token.kind);
        if (token.kind == TOKEN_NUMBER && mode == LEX_CODE && tokens->count >= first_token + 4 &&
            continues_number_list(tokens))
            tokens->count -= 2;
        *vector_push(tokens) = token;
    }
    lexer->at = at;
    if (mode != LEX_LINE) {
        lexer->line_ends = line_ends;
        lexer->depth += depth;
    }
    return found_directive;
}
