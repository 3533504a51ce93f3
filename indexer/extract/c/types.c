/* Structs, unions, classes and enums. */
#include "extract/c/parse.h"

static const struct token *tag_keyword(const struct head *head)
{
    unsigned element = 0;
    while (!element_is_tag(head->shape.elements[element]))
        element++;
    return head->tokens[element];
}

static enum kind kind_of_tag(const struct token *keyword)
{
    switch (keyword->kind) {
    case TOKEN_CLASS:
        return KIND_CLASS;
    case TOKEN_UNION:
        return KIND_UNION;
    case TOKEN_ENUM:
        return KIND_ENUM;
    default:
        return KIND_STRUCT;
    }
}

/* The enumerator of an item, or NULL. Macros that bring their own commas may come before it. */
static const struct token *enumerator_in(struct parser *parser, const struct token *first,
                                         const struct token *end)
{
    for (const struct token *at = first; at < end && at->kind == TOKEN_NAME;) {
        if (at[1].kind == TOKEN_OPEN_PAREN) {
            mark_fed_names(parser, at + 1);
            at = token_after(at + 1);
        } else if (at[1].kind == TOKEN_NAME && token_starts_line(at + 1) &&
                   spelling_of(parser, at + 1) != ELEMENT_MACRO) {
            at++;
        } else {
            return at;
        }
    }
    return NULL;
}

static void parse_enumerators(struct parser *parser, const struct token *open)
{
    const struct token *close = group_close(open);
    for (const struct token *at = open + 1, *end; at < close; at = end + 1) {
        end = item_end(parser, at, close, false);
        const struct token *name = enumerator_in(parser, at, end);
        if (name) {
            declare(parser, name, ROLE_DEF, KIND_ENUMERATOR);
            unmark_uses(parser, name, name + 1 + (name[1].kind == TOKEN_NAME));
        }
        parse_expression(parser, at, end);
    }
}

/* What a type with no name is called for its members' sake: the name that a typedef gives it. */
static const struct token *typedef_name(const struct head *head)
{
    const struct token *after = token_after(head->end);
    bool is_alone = after->kind == TOKEN_NAME &&
                    (after[1].kind == TOKEN_SEMICOLON || after[1].kind == TOKEN_COMMA);
    return (head->shape.flags & SHAPE_TYPEDEF) && is_alone ? after : NULL;
}

static struct slice bare_spelling(const struct parser *parser, const struct token *name)
{
    struct slice text = word_table_text(&parser->analysis->words, parser_word(parser, name));
    while (text.length && *text.data == '_')
        text = (struct slice){text.data + 1, text.length - 1};
    return text;
}

/* In `typedef struct _X { } X`, the first is the tag, however like a macro it looks. */
static const struct token *tag_named_by_typedef(const struct parser *parser,
                                                const struct head *head)
{
    const struct token *last = head->end - 1;
    const struct token *alias = typedef_name(head);
    return alias && last->kind == TOKEN_NAME &&
                   slice_equal(bare_spelling(parser, last), bare_spelling(parser, alias))
               ? last
               : NULL;
}

const struct token *parse_tag(struct parser *parser, const struct head *head, struct place place)
{
    const struct token *name = head_token(head, head->reading.name);
    enum kind kind = kind_of_tag(tag_keyword(head));
    const struct token *body = head->end;
    parse_head_parts(parser, head, ROLE_REF);
    parse_expression(parser, head->tail, body);
    unmark_uses(parser, head->tail, body);

    /* A body may also start with `try`, but not a type's. */
    if (body->kind != TOKEN_OPEN_BRACE ||
        (head->shape.ending != ENDING_BODY && head->shape.ending != ENDING_BRACES)) {
        bool is_bit_field = body->kind == TOKEN_COLON && body[1].kind == TOKEN_NUMBER;
        if (name && !is_bit_field && place.context != CONTEXT_PARAMETER &&
            !(head->specifiers & SPECIFIER_FRIEND))
            declare(parser, name, ROLE_DECL, kind);
        return body;
    }
    if (!name)
        name = tag_named_by_typedef(parser, head);
    if (name) {
        declare(parser, name, ROLE_DEF, kind);
        parser_learn(parser, name, KNOWN_TYPE);
    }
    for (const struct token *base = head->tail; base < body; base++)
        if (base->kind == TOKEN_NAME && (base + 1 == body || base[1].kind == TOKEN_COMMA) &&
            !parser_binding(parser, base))
            parser_learn(parser, base, KNOWN_TYPE);
    const struct token *label = name ? name : typedef_name(head);
    uint32_t outer_region = parser->region;
    if (label)
        region_enter(parser, kind, label, parser_word(parser, label), place.start,
                     group_close(body));
    if (kind == KIND_ENUM) {
        parse_enumerators(parser, body);
    } else {
        uint32_t class_word = parser->class_word;
        parser->class_word = name && parser->is_cxx ? parser_word(parser, name) : NONE;
        parse_statements(parser, body + 1, group_close(body), CONTEXT_CLASS);
        parser->class_word = class_word;
    }
    parser->region = outer_region;
    return token_after(body);
}
