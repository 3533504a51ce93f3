#include "extract/c/starts.h"

static bool ends_declarator(const struct token *token, enum context context)
{
    switch (token->kind) {
    case TOKEN_ASSIGN:
    case TOKEN_COLON:
    case TOKEN_OPEN_BRACE:
    case TOKEN_NAME:
    case TOKEN_ATTRIBUTE:
        return true;
    case TOKEN_SEMICOLON:
    case TOKEN_COMMA:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_PAREN:
    case TOKEN_ASM:
    case TOKEN_STAR:
        return context != CONTEXT_CONDITION;
    default:
        return false;
    }
}

/* Whether a declarator starts at the * or & at `at`. As an expression, `a * b;` would be idle. */
static bool pointer_declares(const struct parser *parser, const struct token *at,
                             enum context context)
{
    bool may_be_logic = at->kind == TOKEN_AND;
    if (token_starts_line(at) && parser_is_variable(parser, at + 1))
        return false;
    while (token_is_pointer(at->kind))
        at++;
    if (at->kind == TOKEN_QUALIFIER || at->kind == TOKEN_ATTRIBUTE)
        return true;
    if (at->kind == TOKEN_OPEN_PAREN)
        return wraps_pointer(parser, at);
    return at->kind == TOKEN_NAME && ends_declarator(at + 1, context) &&
           !(may_be_logic && at[1].kind == TOKEN_OPEN_PAREN);
}

/* Whether `at` declares a new variable, after a macro with arguments that would be its type. */
static bool follows_type_macro(const struct parser *parser, const struct token *at)
{
    if (token_starts_line(at))
        return false;
    while (at->kind == TOKEN_STAR || at->kind == TOKEN_AMPERSAND)
        at++;
    return at->kind == TOKEN_NAME && !parser_is_variable(parser, at) &&
           (at[1].kind == TOKEN_ASSIGN || at[1].kind == TOKEN_SEMICOLON ||
            at[1].kind == TOKEN_COMMA);
}

bool may_declare(const struct parser *parser, const struct token *first, enum context context)
{
    if (token_starts_declaration(first->kind))
        return first->kind != TOKEN_TYPE || first[1].kind != TOKEN_OPEN_PAREN ||
               first[2].kind == TOKEN_STAR || token_after(first + 1)->kind != TOKEN_SEMICOLON;
    if (first->kind == TOKEN_ATTRIBUTE)
        return first[1].kind != TOKEN_OPEN_PAREN || first[2].kind != TOKEN_OPEN_BRACE;
    if ((first->kind != TOKEN_NAME && first->kind != TOKEN_SCOPE) ||
        parser_is_variable(parser, first))
        return false;
    if (first->kind == TOKEN_NAME &&
        parser->analysis->words.words.items[parser_word(parser, first)].known == KNOWN_VALUE)
        return false;
    struct full_name name = full_name_at(parser, first, context != CONTEXT_CONDITION);
    const struct token *at = name.after;
    if (at->kind == TOKEN_NAME || at->kind == TOKEN_ATTRIBUTE || token_starts_declaration(at->kind))
        return true;
    if (token_is_pointer(at->kind))
        return pointer_declares(parser, at, context);
    if (at->kind != TOKEN_OPEN_PAREN || context == CONTEXT_CONDITION)
        return false;
    return wraps_pointer(parser, at) ||
           (name.last == first && follows_type_macro(parser, token_after(at)) &&
            (element_looks_like_macro(spelling_of(parser, first)) ||
             (item_end(parser, at + 1, group_close(at), true) == group_close(at) &&
              item_of(parser, at + 1) != ELEMENT_ARGUMENTS)));
}

/* The blanks before a token that starts its line. */
static unsigned indentation(const struct parser *parser, const struct token *token)
{
    const char *text = parser->analysis->text.data;
    unsigned width = 0;
    for (uint32_t at = token->offset; at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'); at--)
        width += text[at - 1] == '\t' ? 8 : 1;
    return width;
}

static bool is_spelt_like_guard(struct slice name)
{
    static const char *const parts[] = {"lock", "guard", "scope", "timer"};
    g_autofree char *lower = g_ascii_strdown(name.data, (gssize)name.length);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (strstr(lower, parts[i]))
            return true;
    return false;
}

/* Whether the rest of the block uses `name` as anything but a function. */
static bool is_used_as_object(const struct parser *parser, const struct token *name)
{
    const unsigned tokens_max = 1024;
    int depth = 0;
    for (const struct token *at = name + 1; depth >= 0 && at->kind != TOKEN_END; at++) {
        depth += (at->kind == TOKEN_OPEN_BRACE) - (at->kind == TOKEN_CLOSE_BRACE);
        if (at == name + tokens_max ||
            (at->kind == TOKEN_NAME && parser_word(parser, at) == parser_word(parser, name) &&
             at[-1].kind != TOKEN_NAME && !token_selects_member(at[-1].kind)))
            return true;
    }
    return false;
}

/* `__ push(x);` and `emit changed(x);` read as objects. But an object is used afterwards, unless
 * it is a guard, and a class is seldom spelt in one case. */
static bool prefixes_call(const struct parser *parser, const struct token *name)
{
    if (name[1].kind != TOKEN_NAME)
        return false;
    struct slice prefix = token_text(parser->analysis, name);
    size_t lower = 0;
    size_t upper = 0;
    for (size_t i = 0; i < prefix.length; i++) {
        lower += g_ascii_islower(prefix.data[i]);
        upper += g_ascii_isupper(prefix.data[i]);
    }
    if (lower + upper == 0)
        return true;
    if (!parser->is_cxx || (lower && upper) || lower + upper < 4 || parser_binding(parser, name) ||
        spelling_of(parser, name) == ELEMENT_TYPE_LIKE)
        return false;
    if (token_selects_member(name[2].kind))
        return true;
    if (name[2].kind != TOKEN_OPEN_PAREN || token_after(name + 2)->kind != TOKEN_SEMICOLON)
        return false;
    struct slice callee = token_text(parser->analysis, name + 1);
    return callee.length > 3 && !is_spelt_like_guard(prefix) && !is_spelt_like_guard(callee) &&
           group_of(parser, name + 2) != ELEMENT_PARAMETERS && !is_used_as_object(parser, name + 1);
}

const struct token *macro_in_block(const struct parser *parser, const struct token *name)
{
    bool has_arguments = name[1].kind == TOKEN_OPEN_PAREN;
    const struct token *next = has_arguments ? token_after(name + 1) : name + 1;
    if (next->kind == TOKEN_OPEN_BRACE)
        return has_arguments || (next->flags & TOKEN_HOLDS_STATEMENT) ? next : NULL;
    if (token_starts_statement(next->kind))
        return next;
    if (!starts_anew(next) && next->kind != TOKEN_STEP && next->kind != TOKEN_SCOPE)
        return NULL;
    if (has_arguments)
        return may_declare(parser, name, CONTEXT_BLOCK) ||
                       (next->kind == TOKEN_STEP && !token_starts_line(next))
                   ? NULL
                   : next;
    if (!starts_anew(next))
        return NULL;
    /* A declarator that wraps onto the next line is indented. */
    if (token_starts_line(name) && token_starts_line(next) &&
        indentation(parser, next) <= indentation(parser, name))
        return next;
    if (prefixes_call(parser, name))
        return next;
    /* Names in capitals that fill their line. */
    const unsigned names_max = 8;
    for (next = name; next < name + names_max && next->kind == TOKEN_NAME;) {
        enum element spelling = spelling_of(parser, next++);
        if (!element_is_upper(spelling) && spelling != ELEMENT_MACRO)
            return NULL;
        if (token_starts_line(next))
            return starts_anew(next) ? next : NULL;
    }
    return NULL;
}

/* Outside functions such macros are left in the shape of the next declaration, unless they are
 * plainly no part of it: runs of them would make shapes of any length. */
const struct token *macro_outside(const struct parser *parser, const struct token *name)
{
    bool has_arguments = name[1].kind == TOKEN_OPEN_PAREN;
    const struct token *next = has_arguments ? token_after(name + 1) : name + 1;
    enum element spelling = spelling_of(parser, name);
    if (!starts_anew(next) || spelling == ELEMENT_OWN || !element_may_be_macro(spelling) ||
        wraps_prototype(parser, name))
        return NULL;
    if (has_arguments && next->kind == TOKEN_NAME && next[1].kind == TOKEN_OPEN_PAREN) {
        if (parser_word(parser, next) == parser_word(parser, name) ||
            (token_starts_line(next) && element_is_upper(spelling) &&
             element_is_upper(spelling_of(parser, next))))
            return next;
    }
    if (!token_starts_line(next) || !(element_is_upper(spelling) || spelling == ELEMENT_MACRO))
        return NULL;
    /* A comment may part a return type from its function's name. */
    bool is_declarator = next->kind == TOKEN_NAME && !element_is_upper(spelling_of(parser, next)) &&
                         (next[1].kind == TOKEN_OPEN_PAREN || next[1].kind == TOKEN_SEMICOLON ||
                          next[1].kind == TOKEN_ASSIGN || next[1].kind == TOKEN_OPEN_BRACKET);
    return (next->flags & TOKEN_AFTER_GAP) && !is_declarator ? next : NULL;
}
