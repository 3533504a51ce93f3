#include "extract/generators/embedded.h"

bool embedded_skip_space(struct lexer *lexer)
{
    for (lex_skip_blanks(lexer); is_line_end(*lexer->at); lex_skip_blanks(lexer)) {
        lexer->at = skip_line_end(lexer->at);
        lexer->line_ends++;
    }
    return lexer->at < lexer->end;
}

struct token *embedded_read_token(struct directives *directives)
{
    token_vector *code = &directives->scan->code;
    size_t count = code->count;
    if (lex_tokens(directives->lexer, code, LEX_TOKEN))
        directives_read_line(directives);
    return code->count > count ? vector_last(code) : NULL;
}

void embedded_add_token(struct directives *directives, enum token_kind kind)
{
    directives->lexer->depth += token_opens(kind) - token_closes(kind);
    *vector_push(&directives->scan->code) =
        (struct token){.offset = lex_offset(directives->lexer), .kind = kind};
}

void embedded_read_verbatim(struct directives *directives)
{
    struct lexer *lexer = directives->lexer;
    lexer->at += strlen("%{");
    lexer->line_ends = 1;
    while (embedded_skip_space(lexer) && !embedded_is_at_section(lexer)) {
        if (embedded_is_at(lexer, "%}")) {
            embedded_add_token(directives, TOKEN_SEMICOLON);
            lexer->at += strlen("%}");
            return;
        }
        embedded_read_token(directives);
    }
}

void embedded_read_braces(struct directives *directives,
                          struct token *(*read_token)(struct directives *))
{
    struct lexer *lexer = directives->lexer;
    embedded_read_token(directives);
    size_t depth = 1;
    while (depth && embedded_skip_space(lexer) && !embedded_is_at_section(lexer)) {
        const struct token *token = read_token(directives);
        if (token && token->kind == TOKEN_OPEN_BRACE)
            depth++;
        else if (token && token->kind == TOKEN_CLOSE_BRACE)
            depth--;
    }
    for (; depth; depth--)
        embedded_add_token(directives, TOKEN_CLOSE_BRACE);
}

void embedded_read_declarations(struct directives *directives)
{
    token_vector *code = &directives->scan->code;
    size_t open = code->count;
    embedded_read_braces(directives, embedded_read_token);
    code->items[open].kind = vector_last(code)->kind = TOKEN_SEMICOLON;
}

struct occurrence *embedded_read_name(struct lexer *lexer, const char *end, enum role role,
                                      enum kind kind)
{
    struct slice written = slice_between(lexer->at, end);
    lexer->at = end;
    return record_name(lexer->analysis, written, role, kind);
}

void embedded_pass(struct lexer *lexer, const char *end)
{
    record_keyword(lexer->analysis, slice_between(lexer->at, end));
    lexer->at = end;
}

uint32_t embedded_open_rules(struct directives *directives, struct slice prefix, const char *stem)
{
    struct lexer *lexer = directives->lexer;
    g_autofree char *text = g_strdup_printf("%.*s%s", (int)prefix.length, prefix.data, stem);
    struct slice mark = {lexer->at, strlen("%%")};
    struct occurrence *name =
        record_name_as(lexer->analysis, mark, slice_of(text), ROLE_DEF, KIND_FUNCTION);
    lexer->at = slice_end(mark);
    embedded_add_token(directives, TOKEN_SEMICOLON);
    embedded_add_token(directives, TOKEN_OPEN_BRACE);
    embedded_add_token(directives, TOKEN_SEMICOLON);
    return region_begin(lexer->analysis, mark.data, name);
}

void embedded_close_rules(struct directives *directives, uint32_t region)
{
    struct lexer *lexer = directives->lexer;
    embedded_add_token(directives, TOKEN_CLOSE_BRACE);
    lexer->at += embedded_is_at(lexer, "%%") ? strlen("%%") : 0;
    region_extend(lexer->analysis, region, lexer->at);
}

const char *embedded_name_end(const struct lexer *lexer, const char *at, const char *also)
{
    if (is_digit(*at) || *at == '-')
        return at;
    for (at = skip_word(at, lexer->end); *at && strchr(also, *at);)
        at = skip_word(at + 1, lexer->end);
    return at;
}
