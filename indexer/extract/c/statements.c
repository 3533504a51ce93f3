/* Cuts a range into statements, and follows the control statements.
 * Every keyword is taken in every context, since a file may be a fragment. */
#include "extract/c/parse.h"
#include "extract/c/starts.h"

static const struct token *parse_statement(struct parser *parser, const struct token *at,
                                           const struct token *end);

const struct token *parse_rest(struct parser *parser, const struct token *first,
                               const struct token *end)
{
    const struct token *at = token_after(first);
    while (at < end && at->kind != TOKEN_SEMICOLON) {
        /* A macro may have taken the place of the semicolon, or this may be prose under #if. */
        if (parser->context != CONTEXT_BLOCK && (at->flags & TOKEN_AFTER_GAP) && starts_anew(at))
            break;
        if (token_starts_statement(at->kind) ||
            (token_starts_declaration(at->kind) && token_starts_line(at) &&
             (token_closes(at[-1].kind) || at[-1].kind == TOKEN_NAME)))
            break;
        at = token_after(at);
    }
    parse_expression(parser, first, at);
    return at + (at < end && at->kind == TOKEN_SEMICOLON);
}

/* A declaration or an expression, inside a function. */
static const struct token *parse_simple(struct parser *parser, const struct token *first,
                                        const struct token *end, enum context context)
{
    if (may_declare(parser, first, context))
        return parse_declaration(parser, first, end,
                                 (struct place){.context = context, .start = first});
    parse_declaring_macro(parser, first);
    return parse_rest(parser, first, end);
}

/* Past a label, an access specifier, a macro or the like, which a statement may follow; else
 * NULL. */
static const struct token *parse_prefix(struct parser *parser, const struct token *at,
                                        const struct token *end)
{
    bool is_in_block = parser->context == CONTEXT_BLOCK;
    const struct token *next = NULL;
    switch (at->kind) {
    case TOKEN_NAME:
        if (at[1].kind == TOKEN_COLON && is_in_block) {
            labels_define(parser, at);
            return at + 2;
        }
        if (at[1].kind == TOKEN_COLON)
            next = at + 2;
        else
            next = is_in_block ? macro_in_block(parser, at) : macro_outside(parser, at);
        break;
    case TOKEN_CASE:
        for (next = at + 1;
             next < end && next->kind != TOKEN_COLON && next->kind != TOKEN_SEMICOLON;)
            next = token_after(next);
        next += next->kind == TOKEN_COLON;
        break;
    case TOKEN_DEFAULT:
    case TOKEN_ACCESS:
        return at + (at[1].kind == TOKEN_COLON ? 2 : 1);
    case TOKEN_ELSE:
        return at + 1;
    case TOKEN_OPEN_BRACKET:
        next = is_in_block && is_attribute_list(at) ? token_after(at) : NULL;
        break;
    default:
        break;
    }
    if (next) {
        next = MIN(next, end);
        parse_macros(parser, at, next);
    }
    return next;
}

/* The parentheses after `if`, `for`, `while` or `switch`, into the open scope. */
static const struct token *parse_control_head(struct parser *parser, const struct token *keyword)
{
    const struct token *open = keyword + 1;
    /* if constexpr (, if unlikely(, if !consteval { */
    while (open->kind == TOKEN_INLINE || open->kind == TOKEN_NOT ||
           (open->kind == TOKEN_NAME && open[1].kind == TOKEN_OPEN_PAREN))
        open++;
    if (open->kind != TOKEN_OPEN_PAREN)
        return open;
    const struct token *close = group_close(open);
    const struct token *at = open + 1;
    if (open->flags & TOKEN_HOLDS_STATEMENT)
        at = at->kind == TOKEN_SEMICOLON ? at + 1 : parse_simple(parser, at, close, CONTEXT_BLOCK);
    if (at < close && parser->is_cxx && may_declare(parser, at, CONTEXT_CONDITION))
        at = parse_simple(parser, at, close, CONTEXT_CONDITION);
    parse_expression(parser, at, close);
    return close + 1;
}

static const struct token *parse_nested(struct parser *parser, const struct token *at,
                                        const struct token *end)
{
    if (at >= end)
        return end;
    if (!parser_enter(parser))
        return at;
    at = parse_statement(parser, at, end);
    parser_leave(parser);
    return at;
}

/* A chain of `else if` is a loop here, since generated ones are thousands long. */
static const struct token *parse_control(struct parser *parser, const struct token *at,
                                         const struct token *end)
{
    size_t outer = scope_open(parser);
    size_t scope = parser->scope;
    enum context context = parser->context;
    parser->context = CONTEXT_BLOCK;
    for (;;) {
        bool is_if = at->kind == TOKEN_IF;
        at = parse_nested(parser, parse_control_head(parser, at), end);
        if (!is_if || at >= end || at->kind != TOKEN_ELSE)
            break;
        if (++at >= end || at->kind != TOKEN_IF) {
            at = parse_nested(parser, at, end);
            break;
        }
        scope_open(parser);
    }
    parser->context = context;
    parser->scope = scope;
    scope_close(parser, outer);
    return at;
}

const struct token *parse_handlers(struct parser *parser, const struct token *at,
                                   const struct token *end)
{
    while (at < end && at->kind == TOKEN_CATCH) {
        size_t outer = scope_open(parser);
        if ((++at)->kind == TOKEN_OPEN_PAREN) {
            if (at->link > 1)
                parse_declaration(parser, at + 1, group_close(at),
                                  (struct place){.context = CONTEXT_PARAMETER, .start = at + 1});
            at = token_after(at);
        }
        if (at->kind == TOKEN_OPEN_BRACE)
            at = parse_block(parser, at);
        scope_close(parser, outer);
    }
    return at;
}

/* `extern "C"` adds nothing to braces, or to a declaration that is no variable's. */
static const struct token *parse_linkage(struct parser *parser, const struct token *at,
                                         const struct token *end)
{
    if (at[2].kind == TOKEN_OPEN_BRACE) {
        parse_statements(parser, at + 3, group_close(at + 2), parser->context);
        return token_after(at + 2);
    }
    if (at[2].kind == TOKEN_USING || at[2].kind == TOKEN_TEMPLATE || at[2].kind == TOKEN_NAMESPACE)
        return at + 2;
    return parse_declaration(parser, at, end,
                             (struct place){.context = parser->context, .start = at});
}

/* Braces outside any function, as around the actions of a grammar, have labels of their own. */
static const struct token *parse_lone_block(struct parser *parser, const struct token *open)
{
    struct label_scope labels = labels_open(parser, open);
    const struct token *after = parse_block(parser, open);
    labels_close(parser, labels);
    return after;
}

/* The names that end `asm goto("..." : : : : a, b)` are labels. Macros spell it in many ways. */
static void parse_asm_labels(struct parser *parser, const struct token *first)
{
    const struct token *open = first + 1;
    while (open->kind == TOKEN_QUALIFIER || open->kind == TOKEN_GOTO || open->kind == TOKEN_INLINE)
        open++;
    if (open->kind != TOKEN_OPEN_PAREN)
        return;
    const struct token *close = group_close(open), *name = close - 1;
    while (name->kind == TOKEN_NAME && name[-1].kind == TOKEN_COMMA)
        name -= 2;
    if (name->kind != TOKEN_NAME || (name[-1].kind != TOKEN_COLON && name[-1].kind != TOKEN_SCOPE))
        return;
    unsigned colons = 0;
    for (const struct token *at = open + 1; at < name; at = token_after(at)) {
        if (at->kind == TOKEN_QUESTION)
            return;
        colons += at->kind == TOKEN_COLON                                ? 1
                  : at->kind == TOKEN_SCOPE && at[-1].kind != TOKEN_NAME ? 2
                                                                         : 0;
    }
    for (; colons == 4 && name < close; name += 2)
        labels_mention(parser, name);
}

static const struct token *parse_statement(struct parser *parser, const struct token *at,
                                           const struct token *end)
{
    const struct token *after_module =
        parser->is_cxx && parser->context == CONTEXT_FILE ? parse_module(parser, at, end) : NULL;
    if (after_module)
        return after_module;
    for (const struct token *next; at < end && (next = parse_prefix(parser, at, end));)
        at = next;
    if (at >= end)
        return end;
    switch (at->kind) {
    case TOKEN_SEMICOLON:
    case TOKEN_COMMA:
        return at + 1;
    case TOKEN_OPEN_BRACE:
        if (parser->context == CONTEXT_BLOCK)
            return parse_block(parser, at);
        if (at->flags & TOKEN_HOLDS_STATEMENT)
            return parse_lone_block(parser, at);
        parse_expression(parser, at, token_after(at));
        return token_after(at);
    case TOKEN_IF:
    case TOKEN_FOR:
    case TOKEN_WHILE:
    case TOKEN_SWITCH:
        return parse_control(parser, at, end);
    case TOKEN_DO:
        at = parse_nested(parser, at + 1, end);
        return at < end && at->kind == TOKEN_WHILE ? parse_rest(parser, at, end) : at;
    case TOKEN_TRY:
        return parse_handlers(parser, parse_nested(parser, at + 1, end), end);
    case TOKEN_CATCH:
        return parse_handlers(parser, at, end);
    case TOKEN_GOTO:
        if (at[1].kind != TOKEN_NAME || at[2].kind == TOKEN_OPEN_PAREN)
            return parse_rest(parser, at, end);
        labels_jump(parser, at + 1);
        return at + (at[2].kind == TOKEN_SEMICOLON ? 3 : 2);
    case TOKEN_OBJC:
        return parse_objc_keyword(parser, at, end);
    case TOKEN_NAMESPACE:
        return parse_namespace(parser, at, end);
    case TOKEN_USING:
        return parse_using(parser, at, end);
    case TOKEN_TEMPLATE:
        return parse_template(parser, at, end);
    case TOKEN_EXTERN:
        if (at[1].kind == TOKEN_STRING)
            return parse_linkage(parser, at, end);
        break;
    default:
        break;
    }
    if (parser->context == CONTEXT_BLOCK) {
        if (at->kind == TOKEN_ASM || at->kind == TOKEN_NAME)
            parse_asm_labels(parser, at);
        return parse_simple(parser, at, end, CONTEXT_BLOCK);
    }
    return parse_declaration(parser, at, end,
                             (struct place){.context = parser->context, .start = at});
}

void parse_statements(struct parser *parser, const struct token *first, const struct token *end,
                      enum context context)
{
    if (!parser_enter(parser))
        return;
    enum context outer = parser->context;
    parser->context = context;
    while (first < end)
        first = parse_statement(parser, first, end);
    parser->context = outer;
    parser_leave(parser);
}

const struct token *parse_block(struct parser *parser, const struct token *open)
{
    size_t outer = scope_open(parser);
    uint32_t class_word = parser->class_word;
    parser->class_word = NONE;
    parse_statements(parser, open + 1, group_close(open), CONTEXT_BLOCK);
    parser->class_word = class_word;
    scope_close(parser, outer);
    return token_after(open);
}
