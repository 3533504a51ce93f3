/* Turns the readings of a declaration's heads into facts. */
#include "extract/c/parse.h"

void parse_parameters(struct parser *parser, const struct token *open, enum role role)
{
    if (!parser_enter(parser))
        return;
    const struct token *close = group_close(open);
    for (const struct token *at = open + 1, *end; at < close; at = end + 1) {
        end = item_end(parser, at, close, true);
        struct place place = {CONTEXT_PARAMETER, at, true, role};
        /* UNUSED(int x) */
        bool is_wrapped = at->kind == TOKEN_NAME && at[1].kind == TOKEN_OPEN_PAREN &&
                          token_after(at + 1) == end &&
                          element_looks_like_macro(spelling_of(parser, at));
        if (is_wrapped)
            parse_parameters(parser, at + 1, role);
        else if (at < end)
            parse_expression(parser, parse_declaration(parser, at, end, place), end);
    }
    parser_leave(parser);
}

static void parse_prototype(struct parser *parser, const struct token *open)
{
    size_t outer = scope_open(parser);
    parse_parameters(parser, open, ROLE_DECL);
    scope_close(parser, outer);
}

void parse_head_parts(struct parser *parser, const struct head *head, enum role role)
{
    const struct reading *reading = &head->reading;
    const struct token *at = head->first;
    for (uint8_t i = 0; i < head->shape.count; i++) {
        enum element element = head->shape.elements[i];
        const struct token *token = head->tokens[i];
        bool is_own = i == reading->parameters;
        bool is_macro_call = reading->outcome == OUTCOME_MACRO_HEAD && i == reading->name + 1;
        if (element_is_group(element) && !head_drops(head, i) && !is_macro_call &&
            !(is_own && reading->outcome == OUTCOME_OBJECT)) {
            parse_expression(parser, at, head->starts[i]);
            if (!is_own || role == ROLE_REF)
                parse_prototype(parser, token);
            else if (!head->old_parameters)
                parse_parameters(parser, token, role);
            at = token_after(token);
        } else if (is_macro_call && element_is_group(element)) {
            parse_expression(parser, at, token);
            parse_macro_arguments(parser, token, ROLE_DEF);
            at = token_after(token);
        } else if (element_is_group(element) && head_drops(head, i)) {
            parse_macros(parser, at, token_after(token));
            at = token_after(token);
        } else if (element == ELEMENT_BINDINGS) {
            parse_expression(parser, at, token);
            at = token_after(token);
        } else if (element_is_name(element) &&
                   !(token[1].kind == TOKEN_OPEN_PAREN &&
                     (head_drops(head, i) || (i == reading->name && is_macro_call)))) {
            /* A macro with arguments stays a call. */
            parse_expression(parser, at, token + 1);
            if (!(reading->outcome == OUTCOME_MACRO_HEAD && i == reading->name))
                unmark_uses(parser, head->starts[i], token + 1);
            at = token + 1;
        }
    }
    parse_expression(parser, at, head->tail);
}

static void declare_object(struct parser *parser, const struct head *head, const struct token *name,
                           struct place place)
{
    bool has_value =
        head->shape.ending == ENDING_VALUE || head->shape.ending == ENDING_BRACES ||
        (head->reading.outcome == OUTCOME_OBJECT && head->reading.parameters != NO_ELEMENT);
    bool is_extern = (head->specifiers & SPECIFIER_EXTERN) && !has_value;
    bool is_qualified = name[-1].kind == TOKEN_SCOPE;
    if (is_qualified && place.context > CONTEXT_CLASS)
        return;
    if (head->shape.flags & SHAPE_TYPEDEF) {
        declare(parser, name, ROLE_DEF, KIND_TYPEDEF);
    } else if (place.is_parameter) {
        declare_local(parser, name, place.parameter_role, KIND_ARGUMENT);
    } else if (place.context == CONTEXT_CLASS) {
        bool is_defined_elsewhere = (head->specifiers & SPECIFIER_STATIC) &&
                                    !(head->specifiers & SPECIFIER_INLINE) && !has_value;
        declare(parser, name, is_defined_elsewhere ? ROLE_DECL : ROLE_DEF, KIND_MEMBER);
    } else if (place.context == CONTEXT_FILE || is_extern) {
        declare(parser, name, is_extern ? ROLE_DECL : ROLE_DEF,
                is_qualified && !parser_knows(parser, name - 2, KNOWN_NAMESPACE) ? KIND_MEMBER
                                                                                 : KIND_VARIABLE);
    } else {
        declare_local(parser, name, ROLE_DEF, KIND_LOCAL);
    }
    struct occurrence *fact = parser_fact(parser, name);
    if (fact && fact->kind == KIND_VARIABLE)
        parser_learn(parser, name, KNOWN_VARIABLE);
    if (fact)
        fact->initialised = has_value && !place.is_parameter;
}

static void declare_objects(struct parser *parser, const struct head *head, struct place place)
{
    const struct token *name = head_token(head, head->reading.name);
    if (name->kind == TOKEN_NAME) {
        declare_object(parser, head, name, place);
        return;
    }
    for (const struct token *at = name + 1; at < group_close(name); at++)
        if (at->kind == TOKEN_NAME)
            declare_object(parser, head, at, place);
}

/* The initialiser, width or range at the end of a head. */
static const struct token *parse_value(struct parser *parser, const struct head *head,
                                       const struct token *end)
{
    const struct token *at = head->end;
    if (head->shape.ending == ENDING_BRACES)
        end = token_after(at);
    else if (head->shape.ending == ENDING_VALUE || head->shape.ending == ENDING_COLON)
        end = item_end(parser, at, end, false);
    else
        return at;
    parse_expression(parser, at, end);
    return end;
}

static const struct token *parse_object(struct parser *parser, const struct head *head,
                                        const struct token *end, struct place place)
{
    parse_head_parts(parser, head, ROLE_REF);
    parse_expression(parser, head->tail, head->end);
    if (head->reading.name == NO_ELEMENT)
        return parse_value(parser, head, end);
    /* A range is evaluated outside the scope of its variable, and an initialiser inside. */
    if (head->shape.ending != ENDING_COLON)
        declare_objects(parser, head, place);
    const struct token *after = parse_value(parser, head, end);
    if (head->shape.ending == ENDING_COLON)
        declare_objects(parser, head, place);
    return after;
}

static bool holds_control(const struct token *open)
{
    for (const struct token *at = open + 1; at < group_close(open); at = token_after(at))
        if (token_starts_statement(at->kind) && at->kind != TOKEN_DEFAULT)
            return true;
    return false;
}

/* A head that declares nothing: macros, an expression, or something that we cannot read. */
static const struct token *parse_unread(struct parser *parser, const struct head *head,
                                        const struct token *end, struct place place)
{
    const struct token *at = head->end;
    bool is_in_function = place.context == CONTEXT_BLOCK || place.context == CONTEXT_CONDITION;
    if (head->shape.count == SHAPE_ELEMENTS_MAX) {
        /* Probably a run of macros: try again a little later. */
        unsigned element = SHAPE_ELEMENTS_MAX / 2;
        while (element > 1 && !element_is_name(head->shape.elements[element]))
            element--;
        for (at = head->first; at < head->starts[element]; at = token_after(at))
            if (at->kind == TOKEN_TYPE)
                parser->analysis->limit =
                    "a declarator is too long; its start is indexed by name only";
    } else if (head->shape.ending == ENDING_CUT) {
        for (at = head->first; at < head->end;)
            at = token_after(at);
        if (at < end && (at == head->first || !token_is_keyword(at->kind)))
            return parse_rest(parser, head->first, end);
    }
    parse_macros(parser, head->first, at);
    if (at != head->end)
        return at;
    if (head->shape.ending == ENDING_COLON && !is_in_function &&
        !(head->shape.flags & SHAPE_HAS_TYPE))
        return at + 1;
    if (at->kind != TOKEN_OPEN_BRACE || head->shape.ending != ENDING_BODY)
        return parse_value(parser, head, end);
    if (is_in_function || at[-1].kind == TOKEN_CLOSE_PAREN || holds_control(at))
        return parse_block(parser, at);
    parse_statements(parser, at + 1, group_close(at), place.context);
    return token_after(at);
}

static const struct token *parse_head(struct parser *parser, const struct head *head,
                                      const struct token *end, struct place place)
{
    bool is_type = head->shape.flags & SHAPE_TYPEDEF;
    switch (head->reading.outcome) {
    case OUTCOME_FUNCTION:
        if (is_type || place.is_parameter)
            return parse_object(parser, head, end, place);
        G_GNUC_FALLTHROUGH;
    case OUTCOME_MACRO_HEAD:
        return parse_function(parser, head, end, place);
    case OUTCOME_TAG:
        return parse_tag(parser, head, place);
    case OUTCOME_OBJECT:
    case OUTCOME_TYPE:
        return parse_object(parser, head, end, place);
    default:
        return parse_unread(parser, head, end, place);
    }
}

/* After a body and a missing semicolon, as where a macro has one, the next line is no declarator.
 */
static bool starts_other_declaration(const struct token *token)
{
    return token_starts_line(token) && token_is_keyword(token->kind) &&
           token->kind != TOKEN_ATTRIBUTE;
}

const struct token *parse_declaration(struct parser *parser, const struct token *first,
                                      const struct token *end, struct place place)
{
    struct head head;
    head.shape = (struct shape){.context = place.context};
    if (place.start && place.start->kind == TOKEN_TEMPLATE)
        head.shape.flags = SHAPE_TEMPLATE;
    head.specifiers = 0;
    for (const struct token *at = first;;) {
        head_read(parser, &head, at, end);
        at = parse_head(parser, &head, end, place);
        if (at == first)
            at = token_after(first);
        if (at >= end)
            return end;

        enum outcome outcome = head.reading.outcome;
        bool had_body = head.shape.ending == ENDING_BODY || head.shape.ending == ENDING_BRACES;
        uint8_t flags = (head.shape.flags & SHAPE_TYPEDEF) | SHAPE_HAS_TYPE;
        if (at->kind == TOKEN_SEMICOLON)
            return at + 1;
        if (outcome == OUTCOME_TAG && had_body && !starts_other_declaration(at))
            flags |=
                SHAPE_AFTER_BODY | (head.reading.name != NO_ELEMENT ? SHAPE_AFTER_TAGGED_BODY : 0);
        else if (at->kind == TOKEN_COMMA && at + 1 < end &&
                 (outcome != OUTCOME_NOTHING || (head.shape.flags & SHAPE_HAS_TYPE)))
            at++;
        else
            return at;
        head.shape.flags = flags;
        place.start = at;
    }
}
