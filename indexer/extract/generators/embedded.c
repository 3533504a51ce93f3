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

static struct occurrence *add_name(struct lexer *lexer, const char *end, uint32_t word)
{
    const char *start = lexer->at;
    lexer->at = end;
    lex_add_occurrence(lexer, start, word);
    return vector_last(&lexer->analysis->occurrences);
}

struct occurrence *embedded_read_name(struct lexer *lexer, const char *end, enum role role,
                                      enum kind kind)
{
    struct slice text = {lexer->at, (size_t)(end - lexer->at)};
    /* A search for words finds the parts of `opt-list`. */
    if (skip_ascii_word(text.data, end) < end)
        record_prose(lexer->analysis, text.data, end, WORD_IN_TEXT, false);
    struct occurrence *name =
        add_name(lexer, end, word_table_intern(&lexer->analysis->words, text));
    name->role = role;
    name->kind = kind;
    return name;
}

void embedded_pass(struct lexer *lexer, const char *end)
{
    record_prose(lexer->analysis, lexer->at, end, WORD_IN_TEXT, false);
    lexer->at = end;
}

uint32_t embedded_open_region(struct analysis *analysis, const struct occurrence *name,
                              uint32_t start)
{
    *vector_push(&analysis->regions) = (struct region){
        .start = start,
        .end = name->offset + name->length,
        .name_offset = name->offset,
        .word = name->word,
        .qualifier = NONE,
        .parent = NONE,
        .kind = name->kind == KIND_MACRO ? KIND_MACRO : KIND_FUNCTION,
    };
    return (uint32_t)analysis->regions.count - 1;
}

uint32_t embedded_open_rules(struct directives *directives, struct slice prefix, const char *stem)
{
    struct lexer *lexer = directives->lexer;
    g_autofree char *text = g_strdup_printf("%.*s%s", (int)prefix.length, prefix.data, stem);
    struct occurrence *name =
        add_name(lexer, lexer->at + strlen("%%"),
                 word_table_intern_copy(&lexer->analysis->words, slice_of(text)));
    name->role = ROLE_DEF;
    name->kind = KIND_FUNCTION;
    embedded_add_token(directives, TOKEN_SEMICOLON);
    embedded_add_token(directives, TOKEN_OPEN_BRACE);
    embedded_add_token(directives, TOKEN_SEMICOLON);
    return embedded_open_region(lexer->analysis, name, name->offset);
}

void embedded_close_rules(struct directives *directives, uint32_t region)
{
    struct lexer *lexer = directives->lexer;
    embedded_add_token(directives, TOKEN_CLOSE_BRACE);
    lexer->at += embedded_is_at(lexer, "%%") ? strlen("%%") : 0;
    lexer->analysis->regions.items[region].end = lex_offset(lexer);
}

const char *embedded_line_end(const struct lexer *lexer)
{
    const char *at = lexer->at;
    while (at < lexer->end && !is_line_end(*at))
        at++;
    return at;
}

const char *embedded_name_end(const struct lexer *lexer, const char *at, const char *also)
{
    if (is_digit(*at) || *at == '-')
        return at;
    for (at = skip_word(at, lexer->end); *at && strchr(also, *at);)
        at = skip_word(at + 1, lexer->end);
    return at;
}
