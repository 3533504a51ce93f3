/* Macros outside functions that are given parameters: `HOOK(int, open, struct file *file)`. Such a
 * macro declares a function; if it is given statements too, it defines one. */
#include "syntax/parse.h"

/* The parentheses of an argument that is one call and no more, or NULL. */
static const struct token *sole_call(const struct token *first, const struct token *end)
{
    return first->kind == TOKEN_NAME && first[1].kind == TOKEN_OPEN_PAREN &&
                   token_after(first + 1) == end
               ? first + 1
               : NULL;
}

static bool is_named_parameter(const struct parser *parser, const struct token *first,
                               const struct token *end)
{
    enum element item = item_of(parser, first);
    if (item == ELEMENT_LIKELY_PARAMETERS) /* T *p, but not a * b or a = b */
        return first[1].kind == TOKEN_STAR && !token_touches_next(first) &&
               token_touches_next(first + 1) && !parser_is_variable(parser, first);
    /* Any two words may be prose, or a list that the macro takes apart. */
    return item == ELEMENT_PARAMETERS && end - first >= 2 &&
           !(first->kind == TOKEN_NAME && first[1].kind == TOKEN_NAME &&
             element_is_upper(spelling_of(parser, end[-1].kind == TOKEN_NAME ? end - 1 : first)));
}

void parse_macro_arguments(struct parser *parser, const struct token *open, enum role role)
{
    const struct token *close = group_close(open);
    if (open->flags & TOKEN_HOLDS_STATEMENT) {
        parse_statements(parser, open + 1, close,
                         role == ROLE_DEF ? CONTEXT_BLOCK : parser->context);
        return;
    }
    if (!parser_enter(parser))
        return;
    for (const struct token *at = open + 1, *end; at < close; at = end + 1) {
        end = item_end(parser, at, close, false);
        const struct token *inner = sole_call(at, end);
        if (inner && ((inner->flags & TOKEN_HOLDS_STATEMENT) ||
                      element_looks_like_macro(spelling_of(parser, at)))) {
            parse_macro_arguments(parser, inner, role);
        } else {
            if (at < end && is_named_parameter(parser, at, end))
                at = parse_declaration(parser, at, end,
                                       (struct place){CONTEXT_PARAMETER, at, true, role});
            parse_expression(parser, at, end);
        }
    }
    parser_leave(parser);
}

/* Whether an argument is a block, or a macro that is given statements. */
static bool has_statement_argument(const struct token *open)
{
    for (const struct token *at = open + 1; at < group_close(open); at = token_after(at))
        if (token_opens(at->kind) && (at->flags & TOKEN_HOLDS_STATEMENT))
            return true;
    return false;
}

void parse_macros(struct parser *parser, const struct token *first, const struct token *end)
{
    const struct token *rest = first;
    for (const struct token *at = first; parser->context != CONTEXT_BLOCK && at < end;
         at = token_after(at)) {
        if (at->kind != TOKEN_OPEN_PAREN || at[-1].kind != TOKEN_NAME ||
            (at->flags & TOKEN_HOLDS_STATEMENT))
            continue;
        parse_expression(parser, rest, at);
        size_t outer = scope_open(parser);
        parse_macro_arguments(parser, at, has_statement_argument(at) ? ROLE_DEF : ROLE_DECL);
        scope_close(parser, outer);
        rest = token_after(at);
    }
    parse_expression(parser, rest, end);
}
