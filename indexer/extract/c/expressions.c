/* Expressions are not parsed. Their names are bound in one flat pass, which stops only for what
 * can declare: lambdas, blocks, and statements given to a macro. */
#include "extract/c/parse.h"
#include "extract/c/uses.h"

enum { LAMBDA_HEAD_TOKENS_MAX = 64 };

static bool may_start_lambda(const struct token *open)
{
    switch (open[-1].kind) {
    case TOKEN_NAME:
    case TOKEN_STRING:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_TYPE:
    case TOKEN_NEW:
    case TOKEN_DELETE:
        return false;
    case TOKEN_CLOSE_PAREN:
    case TOKEN_GREATER:
    case TOKEN_STAR:
        return open->link == 1 || open[1].kind == TOKEN_AMPERSAND || open[1].kind == TOKEN_ASSIGN ||
               open[1].kind == TOKEN_VALUE;
    default:
        return !is_attribute_list(open);
    }
}

/* The body of the lambda whose captures open at `open`; NULL if it is none. */
static const struct token *lambda_body(const struct parser *parser, const struct token *open,
                                       const struct token *end)
{
    const struct token *at = token_after(open);
    if (!may_start_lambda(open) ||
        (at->kind == TOKEN_LESS && !(at = angles_in_type(parser->analysis, at))))
        return NULL;
    for (unsigned steps = 0; at < end; steps++) {
        if (steps == LAMBDA_HEAD_TOKENS_MAX) {
            parser->analysis->limit =
                "a lambda's head is too long; the lambda is indexed by name only";
            break;
        }
        if (at->kind == TOKEN_OPEN_BRACE)
            return at;
        if (at->kind == TOKEN_REQUIRES)
            at = skip_constraint(parser, at);
        else if (at->kind == TOKEN_NAME)
            at = full_name_at(parser, at, true).after;
        else if (token_opens(at->kind) || token_is_keyword(at->kind) ||
                 token_is_pointer(at->kind) || at->kind == TOKEN_ARROW || at->kind == TOKEN_SCOPE)
            at = token_after(at);
        else
            break;
    }
    return NULL;
}

static void parse_captures(struct parser *parser, const struct token *open)
{
    const struct token *close = group_close(open);
    for (const struct token *at = open + 1, *end; at < close; at = end + 1) {
        end = item_end(parser, at, close, false);
        while (at->kind == TOKEN_AMPERSAND || at->kind == TOKEN_ELLIPSIS)
            at++;
        bool defines = at->kind == TOKEN_NAME && at + 1 < end && at[1].kind != TOKEN_ELLIPSIS;
        parse_expression(parser, at + defines, end);
        if (defines)
            declare_local(parser, at, ROLE_DEF, KIND_LOCAL);
    }
}

static void parse_lambda(struct parser *parser, const struct token *open, const struct token *body)
{
    size_t outer = scope_open(parser);
    parse_captures(parser, open);
    const struct token *at = token_after(open);
    if (at->kind == TOKEN_LESS)
        at = parse_template_parameters(parser, at);
    if (at && at->kind == TOKEN_OPEN_PAREN) {
        parse_parameters(parser, at, ROLE_DEF);
        at = token_after(at);
    }
    if (at) {
        parse_expression(parser, at + (at->kind == TOKEN_ARROW), body);
        unmark_uses(parser, at, body);
    }
    struct label_scope labels = labels_open(parser, body);
    parse_block(parser, body);
    labels_close(parser, labels);
    scope_close(parser, outer);
}

/* requires (T a) { ... } */
static const struct token *parse_requirements(struct parser *parser, const struct token *open)
{
    size_t outer = scope_open(parser);
    parse_parameters(parser, open, ROLE_DEF);
    const struct token *after = parse_block(parser, token_after(open));
    scope_close(parser, outer);
    return after;
}

/* Parses what starts at `at` if it can declare, and returns its end; else NULL. */
static const struct token *parse_construct(struct parser *parser, const struct token *at,
                                           const struct token *end)
{
    const struct token *body = NULL;
    switch (at->kind) {
    case TOKEN_OPEN_BRACE:
        return at->flags & TOKEN_HOLDS_STATEMENT ? parse_block(parser, at) : NULL;
    case TOKEN_OPEN_PAREN:
        if (!(at->flags & TOKEN_HOLDS_STATEMENT))
            return NULL;
        parse_statements(parser, at + 1, group_close(at), parser->context);
        return token_after(at);
    case TOKEN_OPEN_BRACKET:
        if (!parser->is_cxx || !(body = lambda_body(parser, at, end)))
            return NULL;
        parse_lambda(parser, at, body);
        return token_after(body);
    case TOKEN_REQUIRES:
        body = at[1].kind == TOKEN_OPEN_PAREN ? token_after(at + 1) : end;
        return body < end && body->kind == TOKEN_OPEN_BRACE ? parse_requirements(parser, at + 1)
                                                            : NULL;
    default: /* a type defined in a cast, or in sizeof */
        body = at + (at[1].kind == TOKEN_NAME ? 2 : 1);
        if (body >= end || body->kind != TOKEN_OPEN_BRACE)
            return NULL;
        parse_declaration(parser, at, token_after(body),
                          (struct place){.context = CONTEXT_PARAMETER, .start = at});
        return token_after(body);
    }
}

/* { name: value }, as GNU C once wrote a designator */
static bool is_old_designator(const struct token *name)
{
    return name[1].kind == TOKEN_COLON &&
           (name[-1].kind == TOKEN_OPEN_BRACE || name[-1].kind == TOKEN_COMMA);
}

/* &&label */
static bool is_label_address(const struct token *name)
{
    enum token_kind before = name[-1].kind == TOKEN_AND ? name[-2].kind : TOKEN_NAME;
    return before == TOKEN_ASSIGN || before == TOKEN_COMMA || before == TOKEN_QUESTION ||
           before == TOKEN_COLON || before == TOKEN_RETURN || token_opens(before) ||
           before == TOKEN_STAR || before == TOKEN_SIGN ||
           (before == TOKEN_CLOSE_PAREN && name[-3].kind == TOKEN_STAR);
}

void parse_expression(struct parser *parser, const struct token *first, const struct token *end)
{
    for (const struct token *at = first; at < end;) {
        const struct token *after = NULL;
        if (at->kind == TOKEN_NAME) {
            if (is_old_designator(at))
                uses_add_member_term(parser->analysis, at);
            else
                refer(parser, at);
            if (is_label_address(at))
                labels_mention(parser, at);
        } else if (token_opens(at->kind)
                       ? at->kind == TOKEN_OPEN_BRACKET || (at->flags & TOKEN_HOLDS_STATEMENT)
                       : token_is_tag(at->kind) || at->kind == TOKEN_REQUIRES) {
            if (!parser_enter(parser))
                return;
            after = parse_construct(parser, at, end);
            parser_leave(parser);
        }
        at = after ? after : at + 1;
    }
}
