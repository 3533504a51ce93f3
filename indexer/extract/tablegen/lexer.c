#include "extract/scan/record.h"
#include "extract/tablegen/tablegen.h"

static const char keywords[] = "assert bit bits class code dag def defm defset deftype defvar dump "
                               "else false field foreach if "
                               "in include int let list multiclass string then true NAME";

/* Unlike those of C, block comments nest. */
static const char *skip_nested_comment(struct lexer *lexer, const char *start)
{
    const char *at = start + 2;
    for (size_t depth = 1; depth && at < lexer->end; at++) {
        if ((at[0] == '/' && at[1] == '*') || (at[0] == '*' && at[1] == '/'))
            depth = *at++ == '/' ? depth + 1 : depth - 1;
    }
    return record_span(lexer->analysis, start, at, SPAN_COMMENT);
}

/* [{ ... }] */
static const char *skip_code(struct lexer *lexer, const char *start)
{
    const char *close = memmem(start + 2, (size_t)(lexer->end - start - 2), "}]", 2);
    return record_span(lexer->analysis, start, close ? close + 2 : lexer->end, SPAN_STRING);
}

/* A name may start with digits, as 8bit does. */
static bool is_number(const char *start, const char *end)
{
    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'b') && g_ascii_isxdigit(start[2]))
        return true;
    return start + strspn(start, "0123456789") >= end;
}

static const char *lex_name(struct lexer *lexer, const char *start, struct token *token)
{
    struct analysis *analysis = lexer->analysis;
    lexer->at = skip_ascii_word(start, lexer->end);
    if (is_number(start, lexer->at)) {
        token->kind = TOKEN_NUMBER;
        return lexer->at;
    }
    struct slice text = slice_between(start, lexer->at);
    token->kind = TOKEN_NAME;
    token->link = lex_add_occurrence(lexer, start, word_table_intern(&analysis->words, text));
    token_occurrence(analysis, token)->is_keyword =
        (token->offset && start[-1] == '!') ||
        ((g_ascii_islower(*start) || *start == 'N') && is_listed_word(text, keywords));
    return lexer->at;
}

/* Reads what starts at `at` and returns its end. If it is no token, the kind stays TOKEN_END. */
static const char *lex_token(struct lexer *lexer, const char *at, struct token *token)
{
    if (is_ascii_letter(*at) || is_digit(*at))
        return lex_name(lexer, at, token);
    if (at[0] == '/' && at[1] == '/')
        return record_span(lexer->analysis, at, find_line_end(lexer->analysis, at), SPAN_COMMENT);
    if (at[0] == '/' && at[1] == '*')
        return skip_nested_comment(lexer, at);
    if (*at == '"' || (at[0] == '[' && at[1] == '{')) {
        token->kind = TOKEN_STRING;
        return *at == '"' ? skip_literal(lexer->analysis, at, at) : skip_code(lexer, at);
    }
    if (*at == '$') {
        const char *end = skip_ascii_word(at + 1, lexer->end);
        record_keyword(lexer->analysis, slice_between(at, end));
        return end;
    }
    token->kind = plain_punctuator_kind(*at);
    return at + 1;
}

static bool starts_directive(const struct lexer *lexer, const char *hash)
{
    return is_listed_word(ascii_word_at(hash + 1, lexer->end), "define ifdef ifndef else endif");
}

void tablegen_lex(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    struct analysis *analysis = lexer->analysis;
    token_vector *tokens = &directives->scan->code;
    bool starts_line = true;
    for (const char *at = lexer->at; at < lexer->end;) {
        if (g_ascii_isspace(*at)) {
            starts_line |= is_line_end(*at++);
            continue;
        }
        if (starts_line && *at == '#' && starts_directive(lexer, at)) {
            lexer->at = at + 1;
            directives_read_line(directives);
            at = lexer->at;
            continue;
        }
        starts_line = false;
        struct token token = {.offset = offset_in(analysis, at)};
        const char *start = at;
        at = lex_token(lexer, at, &token);
        if (token.kind == TOKEN_END)
            continue;
        if (*start == '"' && token_is_name(analysis, vector_last(tokens), "include"))
            vector_last(&analysis->spans)->kind = SPAN_INCLUDE;
        token.length = (uint16_t)MIN(at - start, UINT16_MAX);
        *vector_push(tokens) = token;
    }
    lexer->at = lexer->end;
    directives_finish(directives);
    *vector_push(tokens) = (struct token){.offset = lex_offset(lexer)};
}
