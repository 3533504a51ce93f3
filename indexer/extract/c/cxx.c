/* The declarations that only C++ has, and that a keyword announces. */
#include "extract/c/parse.h"

enum { NAMESPACE_HEAD_TOKENS_MAX = 64 };

/* Whether a name in a namespace's head is a macro that stands for an attribute. */
static bool decorates(const struct parser *parser, const struct token *name, bool is_named)
{
    if (name[-1].kind == TOKEN_SCOPE || name[-1].kind == TOKEN_INLINE)
        return false;
    return is_named || name[1].kind == TOKEN_OPEN_PAREN ||
           (name[1].kind == TOKEN_NAME && name[2].kind != TOKEN_OPEN_PAREN &&
            element_looks_like_macro(spelling_of(parser, name)));
}

const struct token *parse_namespace(struct parser *parser, const struct token *keyword,
                                    const struct token *end)
{
    if (keyword[1].kind == TOKEN_NAME && keyword[2].kind == TOKEN_ASSIGN) {
        const struct token *after = parse_rest(parser, keyword, end);
        unmark_uses(parser, keyword, after);
        declare(parser, keyword + 1, ROLE_DEF, KIND_NAMESPACE);
        return after;
    }
    const struct token *body = keyword + 1;
    for (unsigned steps = 0; body->kind != TOKEN_OPEN_BRACE; steps++, body = token_after(body)) {
        if (body >= end || body->kind == TOKEN_SEMICOLON)
            return keyword + 1;
        if (steps == NAMESPACE_HEAD_TOKENS_MAX) {
            parser->analysis->limit = "a namespace's head is too long, and is indexed by name only";
            return keyword + 1;
        }
    }

    uint32_t outer_region = parser->region;
    bool is_named = false;
    for (const struct token *at = keyword + 1; at < body; at = token_after(at)) {
        if (at->kind != TOKEN_NAME || decorates(parser, at, is_named))
            continue;
        declare(parser, at, ROLE_DEF, KIND_NAMESPACE);
        parser_learn(parser, at, KNOWN_NAMESPACE);
        /* In a::b, b is inside a already. */
        struct occurrence *fact = parser_fact(parser, at);
        if (fact)
            fact->qualifier = NONE;
        region_enter(parser, KIND_NAMESPACE, at, parser_word(parser, at), is_named ? at : keyword,
                     group_close(body));
        is_named = true;
    }
    if (!is_named) /* its region tells what is private to the file */
        region_enter(parser, KIND_NAMESPACE, keyword,
                     word_table_intern(&parser->analysis->words, slice_of("")), keyword,
                     group_close(body));
    parse_statements(parser, body + 1, group_close(body), CONTEXT_FILE);
    parser->region = outer_region;
    return token_after(body);
}

const struct token *parse_using(struct parser *parser, const struct token *keyword,
                                const struct token *end)
{
    const struct token *name = keyword + 1;
    bool is_alias = name->kind == TOKEN_NAME &&
                    (name[1].kind == TOKEN_ASSIGN || name[1].kind == TOKEN_NAME ||
                     name[1].kind == TOKEN_ATTRIBUTE || is_attribute_list(name + 1));
    const struct token *last = name;
    while (last < end && last->kind != TOKEN_SEMICOLON && last->kind != TOKEN_USING)
        last = token_after(last);

    const struct token *type = name;
    while (is_alias && type < last && type[-1].kind != TOKEN_ASSIGN)
        type = token_after(type);
    if (is_alias && type < last)
        type = parse_declaration(parser, type, last,
                                 (struct place){.context = CONTEXT_PARAMETER, .start = type});
    parse_expression(parser, type, last);
    unmark_uses(parser, name, last);
    if (is_alias)
        declare(parser, name, ROLE_DEF, KIND_TYPEDEF);
    return last;
}

/* The name of a type parameter, or its keyword if it has none; NULL for a value. */
static const struct token *type_parameter(const struct token *first, const struct token *end)
{
    if (first->kind != TOKEN_TYPENAME && first->kind != TOKEN_CLASS)
        return NULL;
    const struct token *at = first + (first[1].kind == TOKEN_ELLIPSIS ? 2 : 1);
    if (at >= end || at->kind == TOKEN_ASSIGN)
        return first;
    return at->kind == TOKEN_NAME && (at + 1 == end || at[1].kind == TOKEN_ASSIGN) ? at : NULL;
}

/* `Sortable T` and `Colour C` look alike. What follows is evidence: a type is used as one. */
static bool is_used_as_type(const struct parser *parser, const struct token *name)
{
    const unsigned tokens_max = 128;
    if (token_is_name(parser->analysis, name, "T") || token_is_name(parser->analysis, name, "U"))
        return true;
    const struct token *at = name + 1;
    for (; at < name + tokens_max && at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME || parser_word(parser, at) != parser_word(parser, name))
            continue;
        if (at[1].kind == TOKEN_NAME || at[1].kind == TOKEN_SCOPE ||
            at[1].kind == TOKEN_QUALIFIER || at[-1].kind == TOKEN_QUALIFIER ||
            (token_is_pointer(at[1].kind) && token_touches_next(at) != token_touches_next(at + 1)))
            return true;
    }
    return false;
}

static const struct token *constrained_parameter(const struct parser *parser,
                                                 const struct token *first, const struct token *end)
{
    if (first->kind != TOKEN_NAME || parser_binding(parser, first))
        return NULL;
    struct full_name type = full_name_at(parser, first, true);
    if (token_is_name(parser->analysis, type.last, "type") ||
        spelling_of(parser, type.last) == ELEMENT_TYPE_LIKE)
        return NULL;
    const struct token *name = type.after;
    name += name->kind == TOKEN_ELLIPSIS;
    return name < end && name->kind == TOKEN_NAME && is_used_as_type(parser, name) ? name : NULL;
}

const struct token *parse_template_parameters(struct parser *parser, const struct token *less)
{
    const struct token *after = angles_in_type(parser->analysis, less);
    if (!after || !parser_enter(parser))
        return after;
    for (const struct token *at = less + 1, *end; at < after - 1; at = end + 1) {
        end = item_end(parser, at, after - 1, true);
        if (at->kind == TOKEN_TEMPLATE && at[1].kind == TOKEN_LESS) {
            size_t outer = scope_open(parser);
            const struct token *rest = parse_template_parameters(parser, at + 1);
            scope_close(parser, outer);
            at = rest ? MIN(rest, end) : end;
        }
        const struct token *type = at < end ? type_parameter(at, end) : NULL;
        if (at < end && !type)
            type = constrained_parameter(parser, at, end);
        if (type) {
            if (type->kind == TOKEN_NAME)
                declare_local(parser, type, ROLE_DEF, KIND_TYPEDEF);
            unmark_uses(parser, at, end);
        } else if (at < end) {
            at = parse_declaration(parser, at, end,
                                   (struct place){CONTEXT_PARAMETER, at, true, ROLE_DEF});
        }
        parse_expression(parser, at, end);
    }
    parser_leave(parser);
    return after;
}

static const struct token *parse_templated(struct parser *parser, const struct token *keyword,
                                           const struct token *end)
{
    const struct token *at = keyword;
    while (at < end && at->kind == TOKEN_TEMPLATE && at[1].kind == TOKEN_LESS) {
        const struct token *after = parse_template_parameters(parser, at + 1);
        if (!after)
            return at + 2;
        at = after->kind == TOKEN_REQUIRES ? MIN(skip_constraint(parser, after), end) : after;
        parse_expression(parser, after, at);
    }
    if (at >= end)
        return end;
    if (at == keyword) { /* an explicit instantiation only refers */
        const struct token *after = keyword + 1;
        while (after < end && after->kind != TOKEN_SEMICOLON && after->kind != TOKEN_TEMPLATE)
            after = token_after(after);
        unmark_uses(parser, keyword, after);
        return after;
    }
    if (at->kind == TOKEN_USING)
        return parse_using(parser, at, end);
    if (at->kind == TOKEN_CONCEPT && at[1].kind == TOKEN_NAME) {
        declare(parser, at + 1, ROLE_DEF, KIND_CONCEPT);
        return parse_rest(parser, at, end);
    }
    enum context context = parser->context == CONTEXT_CLASS ? CONTEXT_CLASS : CONTEXT_FILE;
    return parse_declaration(parser, at, end, (struct place){.context = context, .start = keyword});
}

const struct token *parse_template(struct parser *parser, const struct token *keyword,
                                   const struct token *end)
{
    size_t outer = scope_open(parser);
    const struct token *after = parse_templated(parser, keyword, end);
    scope_close(parser, outer);
    return after;
}
