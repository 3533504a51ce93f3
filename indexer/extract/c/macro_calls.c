/* Macros whose arguments declare. Outside functions, one that is given parameters declares a
 * function, as `HOOK(int, open, struct file *file)` does; with statements too, it defines one. */
#include "extract/c/parse.h"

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
    /* Words may be prose, or a list that the macro takes apart: (int size READ size). */
    for (const struct token *at = first + 2; at + 1 < end; at = token_after(at))
        if (at[-1].kind == TOKEN_NAME && at->kind == TOKEN_NAME && at[1].kind == TOKEN_NAME)
            return false;
    return item == ELEMENT_PARAMETERS && end - first >= 2 &&
           !(first->kind == TOKEN_NAME && first[1].kind == TOKEN_NAME &&
             element_is_upper(spelling_of(parser, end[-1].kind == TOKEN_NAME ? end - 1 : first)));
}

void mark_fed_names(struct parser *parser, const struct token *open)
{
    for (const struct token *at = open + 1; at < group_close(open); at = token_after(at)) {
        bool is_whole = at->kind == TOKEN_NAME && (at == open + 1 || at[-1].kind == TOKEN_COMMA) &&
                        (at + 1 == group_close(open) || at[1].kind == TOKEN_COMMA);
        struct occurrence *fact = is_whole ? parser_fact(parser, at) : NULL;
        if (fact)
            fact->feeds_macro = true;
    }
}

void parse_macro_arguments(struct parser *parser, const struct token *open, enum role role)
{
    const struct token *close = group_close(open);
    mark_fed_names(parser, open);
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

void parse_declaring_macro(struct parser *parser, const struct token *name)
{
    const struct token *open = name + 1;
    if (name->kind != TOKEN_NAME || open->kind != TOKEN_OPEN_PAREN)
        return;
    if (element_is_upper(spelling_of(parser, name)))
        mark_fed_names(parser, open);
    if (open->link < 3 || (open->flags & TOKEN_HOLDS_STATEMENT) || open[2].kind == TOKEN_COMMA ||
        token_selects_member(open[2].kind) || item_of(parser, open + 1) != ELEMENT_PARAMETERS)
        return;
    struct head head = {.shape.context = CONTEXT_BLOCK};
    head_read(parser, &head, open + 1, group_close(open));
    const struct token *local = head_token(&head, head.reading.name);
    if (head.reading.outcome == OUTCOME_OBJECT && local->kind == TOKEN_NAME &&
        !element_looks_like_macro(spelling_of(parser, local)) && !parser_is_variable(parser, local))
        declare_local(parser, local, ROLE_DEF, KIND_LOCAL);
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
    if (parser->context == CONTEXT_BLOCK)
        parse_declaring_macro(parser, first);
    const struct token *rest = first;
    for (const struct token *at = first; parser->context != CONTEXT_BLOCK && at < end;
         at = token_after(at)) {
        if (at->kind != TOKEN_OPEN_PAREN || at[-1].kind != TOKEN_NAME)
            continue;
        if (at->flags & TOKEN_HOLDS_STATEMENT) {
            mark_fed_names(parser, at);
            continue;
        }
        parse_expression(parser, rest, at);
        size_t outer = scope_open(parser);
        parse_macro_arguments(parser, at, has_statement_argument(at) ? ROLE_DEF : ROLE_DECL);
        scope_close(parser, outer);
        rest = token_after(at);
    }
    parse_expression(parser, rest, end);
}
