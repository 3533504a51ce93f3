#include "extract/c/head.h"

enum { OLD_DECLARATION_TOKENS_MAX = 64, OLD_DECLARATIONS_MAX = 40, BASE_TOKENS_MAX = 4096 };

struct cutter {
    struct parser *parser;
    struct head *head;
    const struct token *end;
    unsigned depth; /* of parentheses around the declarator */
    bool has_tag, has_group;
    const struct token *wrapper_close; /* of a macro that the whole head is the argument of */
};

static enum element last_element(const struct cutter *cutter)
{
    const struct shape *shape = &cutter->head->shape;
    return shape->count ? shape->elements[shape->count - 1] : 0;
}

static void add(struct cutter *cutter, enum element element, const struct token *start,
                const struct token *token)
{
    struct head *head = cutter->head;
    head->starts[head->shape.count] = start;
    head->tokens[head->shape.count] = token;
    head->shape.elements[head->shape.count++] = element;
    cutter->has_group |= element_is_group(element);
}

static bool ends_head(const struct token *token)
{
    return token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_OPEN_BRACE ||
           token->kind == TOKEN_ASSIGN || token->kind == TOKEN_COLON ||
           token->kind == TOKEN_NOEXCEPT || token->kind == TOKEN_ARROW ||
           token->kind == TOKEN_REQUIRES;
}

static bool is_virtual_specifier(const struct cutter *cutter, const struct token *name)
{
    const struct analysis *analysis = cutter->parser->analysis;
    if (!cutter->parser->is_cxx || !(cutter->has_group || cutter->has_tag) ||
        (!token_is_name(analysis, name, "final") && !token_is_name(analysis, name, "override")))
        return false;
    if (cutter->has_group)
        return name[1].kind != TOKEN_OPEN_PAREN;
    return element_is_name(last_element(cutter)) &&
           (name[1].kind == TOKEN_OPEN_BRACE || name[1].kind == TOKEN_COLON);
}

static const struct token *cut_name(struct cutter *cutter, const struct token *first)
{
    struct parser *parser = cutter->parser;
    if (first->kind == TOKEN_NAME && is_virtual_specifier(cutter, first)) {
        mark_keyword(parser, first);
        return first + 1;
    }
    enum element before = last_element(cutter);
    if (!before && !cutter->wrapper_close && first->kind == TOKEN_NAME &&
        cutter->head->shape.context <= CONTEXT_CLASS && wraps_prototype(parser, first)) {
        cutter->wrapper_close = group_close(first + 1);
        return first + 2;
    }
    bool follows_declarator =
        before == ELEMENT_CLOSE ||
        (element_is_name(before) &&
         (cutter->head->shape.count > 1 || (cutter->head->shape.flags & SHAPE_HAS_TYPE)));
    const struct token *hidden = follows_declarator ? hidden_prototype(parser, first) : NULL;
    if (hidden) {
        add(cutter, ELEMENT_PARAMETERS, first, hidden);
        return token_after(first + 1);
    }

    struct full_name name = full_name_at(parser, first, true);
    if (!name.last)
        return NULL;
    if (name.is_member_pointer) {
        add(cutter, ELEMENT_POINTER, first, first);
        return name.after;
    }
    enum element element = spelling_of(parser, name.last);
    if (name.owner && parser_word(parser, name.owner) == parser_word(parser, name.last) &&
        name.after->kind == TOKEN_OPEN_PAREN)
        element = ELEMENT_TYPELESS;
    else if (element_may_be_macro(element) &&
             (name.last != first || (name.after != first + 1 && element != ELEMENT_OWN)))
        element = ELEMENT_QUALIFIED;
    add(cutter, element, first, name.last);
    return name.after;
}

static bool lists_name(const struct parser *parser, const struct token *open,
                       const struct token *name)
{
    for (const struct token *at = open + 1; at < group_close(open); at++)
        if (is_listed_name(at) && parser_word(parser, at) == parser_word(parser, name))
            return true;
    return false;
}

/* The body of a K&R definition, if the names at `open` are followed by their declarations. */
static const struct token *old_style_body(const struct cutter *cutter, const struct token *open)
{
    const struct token *at = token_after(open);
    if (cutter->head->shape.context != CONTEXT_FILE || open[1].kind != TOKEN_NAME ||
        (at->kind != TOKEN_NAME && !token_starts_declaration(at->kind)))
        return NULL;
    for (uint32_t declarations = 0; declarations < open->link; declarations++) {
        const struct token *limit = at + MIN(OLD_DECLARATION_TOKENS_MAX, cutter->end - at);
        bool declares_one = false;
        for (; at < limit && at->kind != TOKEN_SEMICOLON; at++) {
            if (at->kind == TOKEN_OPEN_BRACE || at->kind == TOKEN_ASSIGN)
                return NULL;
            /* Not in a list of its own, which would make this the head of another function. */
            declares_one |= at->kind == TOKEN_NAME && at[-1].kind != TOKEN_OPEN_PAREN &&
                            lists_name(cutter->parser, open, at);
            if (at->kind == TOKEN_OPEN_PAREN && at[-1].kind == TOKEN_NAME &&
                at[1].kind == TOKEN_NAME && !declares_one)
                return NULL;
        }
        if (at == cutter->end || (!declares_one && declarations == 0))
            return NULL;
        if (at == limit || open->link > 2 * OLD_DECLARATIONS_MAX) {
            cutter->parser->analysis->limit =
                "a K&R function's head is too long; the function is indexed by name only";
            return NULL;
        }
        if (++at < cutter->end && at->kind == TOKEN_OPEN_BRACE)
            return at;
    }
    return NULL;
}

/* Whether parentheses go around a declarator, rather than after one. */
static bool wraps_declarator(const struct cutter *cutter, const struct token *open)
{
    const struct shape *shape = &cutter->head->shape;
    enum element before = last_element(cutter);
    if (before == ELEMENT_CLOSE || before == ELEMENT_ARRAY || before == ELEMENT_OPERATOR ||
        before == ELEMENT_TYPELESS)
        return false;
    if (wraps_pointer(cutter->parser, open))
        return true;
    if (!element_is_name(before) && !element_is_group(before))
        return open[1].kind != TOKEN_CLOSE_PAREN && !token_starts_declaration(open[1].kind) &&
               (shape->context != CONTEXT_PARAMETER || open[1].kind != TOKEN_NAME ||
                token_after(open)->kind == TOKEN_OPEN_PAREN);
    bool follows_type = shape->count == 1 + cutter->has_tag && !(shape->flags & SHAPE_HAS_TYPE);
    if (token_after(open)->kind != TOKEN_OPEN_PAREN)
        return follows_type && open[1].kind == TOKEN_STAR &&
               (cutter->has_tag || (shape->flags & SHAPE_TYPEDEF));
    /* T (name)(int), against NAME(part)(int). */
    bool holds_names =
        open[1].kind == TOKEN_NAME && group_close(open)[-1].kind == TOKEN_NAME &&
        (open->link == 2 || open[2].kind == TOKEN_NAME || open[2].kind == TOKEN_SCOPE);
    return holds_names && (follows_type || !token_touches_next(open - 1));
}

static const struct token *cut_parentheses(struct cutter *cutter, const struct token *open)
{
    if (wraps_declarator(cutter, open)) {
        add(cutter, ELEMENT_OPEN, open, open);
        cutter->depth++;
        return open + 1;
    }
    enum element group = group_of(cutter->parser, open);
    const struct token *body =
        group != ELEMENT_EMPTY && group != ELEMENT_ARGUMENTS && !cutter->depth
            ? old_style_body(cutter, open)
            : NULL;
    add(cutter, body ? ELEMENT_PARAMETERS : group, open, open);
    if (body)
        cutter->head->old_parameters = token_after(open);
    return body ? body : token_after(open);
}

static const struct token *cut_brackets(struct cutter *cutter, const struct token *open)
{
    if (is_attribute_list(open))
        return token_after(open);
    enum element before = last_element(cutter);
    bool binds = cutter->parser->is_cxx && cutter->head->shape.context != CONTEXT_PARAMETER &&
                 (before == ELEMENT_TYPE || before == ELEMENT_REFERENCE);
    if (before != ELEMENT_ARRAY)
        add(cutter, binds ? ELEMENT_BINDINGS : ELEMENT_ARRAY, open, open);
    return token_after(open);
}

static const struct token *cut_type(struct cutter *cutter, const struct token *keyword)
{
    /* The name before `auto` is a concept, or a macro. */
    if (element_is_name(last_element(cutter)) &&
        slice_equal(token_text(cutter->parser->analysis, keyword), slice_of("auto")))
        cutter->head->shape.count--;
    if (last_element(cutter) != ELEMENT_TYPE)
        add(cutter, ELEMENT_TYPE, keyword, keyword);
    if (keyword->kind == TOKEN_TYPE || keyword[1].kind != TOKEN_OPEN_PAREN)
        return keyword + 1;
    const struct token *after = token_after(keyword + 1);
    return after->kind == TOKEN_SCOPE ? full_name_at(cutter->parser, after, true).after : after;
}

static const struct token *cut_specifier(struct cutter *cutter, const struct token *keyword)
{
    struct head *head = cutter->head;
    head->shape.flags |= keyword->kind == TOKEN_TYPEDEF ? SHAPE_TYPEDEF : SHAPE_SPECIFIED;
    head->specifiers |= (keyword->kind == TOKEN_STATIC ? SPECIFIER_STATIC : 0) |
                        (keyword->kind == TOKEN_INLINE ? SPECIFIER_INLINE : 0) |
                        (keyword->kind == TOKEN_EXTERN ? SPECIFIER_EXTERN : 0) |
                        (keyword->kind == TOKEN_FRIEND ? SPECIFIER_FRIEND : 0);
    if (keyword->kind == TOKEN_EXTERN && keyword[1].kind == TOKEN_STRING)
        return keyword + 2;
    if (keyword[1].kind != TOKEN_OPEN_PAREN)
        return keyword + 1;
    struct slice text = token_text(cutter->parser->analysis, keyword);
    if (slice_equal(text, slice_of("_Atomic")))
        return cut_type(cutter, keyword);
    return slice_equal(text, slice_of("explicit")) ? token_after(keyword + 1) : keyword + 1;
}

/* Past what starts at `at`; NULL if the head ends there. */
static const struct token *cut_token(struct cutter *cutter, const struct token *at)
{
    switch (at->kind) {
    case TOKEN_NAME:
    case TOKEN_SCOPE:
        return cut_name(cutter, at);
    case TOKEN_TYPE:
    case TOKEN_TYPEOF:
        return cut_type(cutter, at);
    case TOKEN_STRUCT:
    case TOKEN_CLASS:
    case TOKEN_UNION:
    case TOKEN_ENUM:
        if (at[-1].kind != TOKEN_ENUM)
            add(cutter, at->kind == TOKEN_CLASS ? ELEMENT_CLASS_TAG : ELEMENT_TAG, at, at);
        cutter->has_tag = true;
        return at + 1;
    case TOKEN_STAR:
    case TOKEN_AMPERSAND:
    case TOKEN_AND:
        if (at->kind == TOKEN_STAR
                ? last_element(cutter) != ELEMENT_POINTER
                : !element_is_group(last_element(cutter)) ||
                      !(ends_head(at + 1) || is_virtual_specifier(cutter, at + 1)))
            add(cutter, at->kind == TOKEN_STAR ? ELEMENT_POINTER : ELEMENT_REFERENCE, at, at);
        return at + 1;
    case TOKEN_OPEN_PAREN:
        return cut_parentheses(cutter, at);
    case TOKEN_CLOSE_PAREN:
        if (at == cutter->wrapper_close)
            return NULL;
        add(cutter, ELEMENT_CLOSE, at, at);
        cutter->depth--;
        return at + 1;
    case TOKEN_OPEN_BRACKET:
        return cut_brackets(cutter, at);
    case TOKEN_THROW:
    case TOKEN_ASM:
        if (!cutter->head->shape.count)
            return NULL;
        G_GNUC_FALLTHROUGH;
    case TOKEN_ATTRIBUTE:
    case TOKEN_NOEXCEPT:
        return at[1].kind == TOKEN_OPEN_PAREN ? token_after(at + 1) : at + 1;
    case TOKEN_NUMBER: /* __interrupt 1 */
        return cutter->has_group && element_is_name(last_element(cutter)) ? at + 1 : NULL;
    case TOKEN_VALUE: /* this Self &self */
        return at == cutter->head->first && cutter->head->shape.context == CONTEXT_PARAMETER
                   ? at + 1
                   : NULL;
    case TOKEN_TYPENAME:
    case TOKEN_ELLIPSIS:
        return at + 1;
    default:
        return token_starts_declaration(at->kind) ? cut_specifier(cutter, at) : NULL;
    }
}

const struct token *skip_constraint(const struct parser *parser, const struct token *keyword)
{
    const struct token *at = keyword;
    do {
        at += at[1].kind == TOKEN_NOT ? 2 : 1;
        if (at->kind == TOKEN_REQUIRES) {
            at = at[1].kind == TOKEN_OPEN_PAREN ? token_after(at + 1) : at + 1;
            at = at->kind == TOKEN_OPEN_BRACE ? token_after(at) : at;
        } else if (at->kind == TOKEN_NAME || at->kind == TOKEN_SCOPE) {
            at = full_name_at(parser, at, true).after;
        } else if (at->kind == TOKEN_OPEN_PAREN || at->kind == TOKEN_VALUE) {
            at = token_after(at);
        }
    } while (at->kind == TOKEN_AND || at->kind == TOKEN_OR);
    return at;
}

/* Past a trailing return type and constraints. */
static const struct token *skip_tail(struct cutter *cutter, const struct token *at)
{
    while (at < cutter->end && at->kind != TOKEN_SEMICOLON && at->kind != TOKEN_OPEN_BRACE &&
           at->kind != TOKEN_ASSIGN && at->kind != TOKEN_COLON && at->kind != TOKEN_COMMA &&
           at->kind != TOKEN_TRY) {
        if (at->kind == TOKEN_NAME && is_virtual_specifier(cutter, at))
            mark_keyword(cutter->parser, at);
        if (at->kind == TOKEN_REQUIRES)
            at = skip_constraint(cutter->parser, at);
        else
            at = at->kind == TOKEN_NAME ? full_name_at(cutter->parser, at, true).after
                                        : token_after(at);
    }
    return MIN(at, cutter->end);
}

/* The body after the list of bases at `colon`; NULL if that is a width or a range. */
static const struct token *body_after_bases(const struct cutter *cutter, const struct token *colon)
{
    if (!cutter->has_tag || cutter->head->shape.context == CONTEXT_CONDITION)
        return NULL;
    const struct token *at = colon + 1;
    for (unsigned steps = 0; at < cutter->end; steps++) {
        if (steps == BASE_TOKENS_MAX) {
            cutter->parser->analysis->limit =
                "a list of bases is too long; its class is indexed by name only";
            break;
        }
        if (at->kind == TOKEN_OPEN_BRACE)
            return at;
        if (at->kind == TOKEN_SEMICOLON || at->kind == TOKEN_ASSIGN || at->kind == TOKEN_COLON)
            break;
        at =
            at->kind == TOKEN_NAME ? full_name_at(cutter->parser, at, true).after : token_after(at);
    }
    return NULL;
}

/* Braces after a tail are a body, whatever they hold. */
static enum ending ending_at(const struct cutter *cutter, const struct token *at)
{
    const struct head *head = cutter->head;
    if (cutter->depth)
        return ENDING_CUT;
    if (cutter->wrapper_close && at->kind != TOKEN_OPEN_BRACE)
        return ENDING_PLAIN;
    if (at >= cutter->end)
        return head->shape.context <= CONTEXT_CLASS ? ENDING_CUT : ENDING_PLAIN;
    switch (at->kind) {
    case TOKEN_SEMICOLON:
    case TOKEN_COMMA:
        return ENDING_PLAIN;
    case TOKEN_ASSIGN:
        return ENDING_VALUE;
    case TOKEN_COLON:
        return ENDING_COLON;
    case TOKEN_TRY:
        return cutter->has_group ? ENDING_BODY : ENDING_CUT;
    case TOKEN_OPEN_BRACE:
        return (at->flags & TOKEN_HOLDS_STATEMENT) || head->tail != at ? ENDING_BODY
                                                                       : ENDING_BRACES;
    default:
        return ENDING_CUT;
    }
}

void head_read(struct parser *parser, struct head *head, const struct token *first,
               const struct token *end)
{
    struct cutter cutter = {.parser = parser, .head = head, .end = end};
    head->shape.count = 0;
    head->shape.flags |= parser->is_cxx ? SHAPE_CXX : 0;
    head->first = first;
    head->old_parameters = NULL;

    const struct token *at = first;
    for (const struct token *next;
         at < end && head->shape.count < SHAPE_ELEMENTS_MAX && (next = cut_token(&cutter, at));)
        at = MIN(next, end);
    if (cutter.wrapper_close)
        at = cutter.wrapper_close + 1;
    head->tail = head->old_parameters ? head->old_parameters : at;
    if (at < end && cutter.has_group && (at->kind == TOKEN_ARROW || at->kind == TOKEN_REQUIRES))
        at = skip_tail(&cutter, at);
    const struct token *body =
        at < end && at->kind == TOKEN_COLON ? body_after_bases(&cutter, at) : NULL;
    head->end = body ? body : at;
    if ((head->specifiers & (SPECIFIER_STATIC | SPECIFIER_INLINE)) == SPECIFIER_STATIC)
        head->shape.flags |= SHAPE_STATIC;
    head->shape.ending = ending_at(&cutter, head->end);
    head->reading = readings_get(parser->readings, &head->shape);
}
