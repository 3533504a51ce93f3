/* Classes, protocols, methods and messages of Objective-C. A method is known by the first part of
 * its selector, since a name is one token. */
#include "extract/c/objc.h"

#include "extract/c/parse.h"

static bool is_word(const struct token *token)
{
    return token->kind == TOKEN_NAME || token_is_keyword(token->kind);
}

static bool is_spelt(const struct parser *parser, const struct token *token, const char *text)
{
    return slice_equal(token_text(parser->analysis, token), slice_of(text));
}

static bool ends_receiver(const struct token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_VALUE || token->kind == TOKEN_STRING ||
           token->kind == TOKEN_NUMBER || token->kind == TOKEN_STEP || token_closes(token->kind);
}

static void take_selector(struct analysis *analysis, struct token *part, bool is_first,
                          unsigned access)
{
    if (part->kind == TOKEN_NAME && !(part->flags & TOKEN_SETTLED) &&
        token_occurrence(analysis, part)->binding == NONE)
        token_occurrence(analysis, part)->access = is_first ? access : 0;
    part->kind = TOKEN_OPERATOR;
    if (part[1].kind == TOKEN_COLON)
        part[1].kind = TOKEN_OPERATOR;
}

static void mark_message(struct analysis *analysis, struct token *open)
{
    struct token *close = open + open->link;
    /* In a[(int)i], as in [(a) b], a name follows parentheses. */
    bool is_subscript = open[-1].kind == TOKEN_NAME || open[-1].kind == TOKEN_CLOSE_BRACKET;
    bool is_message = false;
    size_t questions = 0;
    for (struct token *at = open + 1; at < close; at += token_after(at) - at) {
        questions += at->kind == TOKEN_QUESTION;
        bool is_cast =
            at[-1].kind == TOKEN_CLOSE_PAREN && (questions || (is_subscript && !is_message));
        if (is_word(at) && at > open + 1 && ends_receiver(at - 1) && !is_cast &&
            (at[1].kind == TOKEN_COLON || (at + 1 == close && !is_message))) {
            take_selector(analysis, at, !is_message, ACCESS_CALL);
            is_message = true;
        } else if (at->kind == TOKEN_COLON && questions) {
            questions--;
        }
    }
    if (is_message) {
        open->kind = TOKEN_OPEN_PAREN;
        close->kind = TOKEN_CLOSE_PAREN;
    }
}

void objc_mark_messages(struct analysis *analysis, token_vector *tokens)
{
    for (struct token *at = tokens->items + 1; at < vector_last(tokens); at++) {
        if (at->kind == TOKEN_OPEN_BRACKET)
            mark_message(analysis, at);
        if (at->kind != TOKEN_SIZEOF || at[1].kind != TOKEN_OPEN_PAREN ||
            !slice_equal(token_text(analysis, at), slice_of("selector")))
            continue;
        for (struct token *part = at + 2; is_word(part);
             part += 1 + (part[1].kind == TOKEN_OPERATOR))
            take_selector(analysis, part, part == at + 2, ACCESS_ADDRESS);
    }
}

/* The parentheses that hold a type, if they are at `at`. */
static const struct token *parse_method_type(struct parser *parser, const struct token *at)
{
    if (at->kind != TOKEN_OPEN_PAREN)
        return at;
    parse_expression(parser, at, token_after(at));
    unmark_uses(parser, at + 1, group_close(at));
    return token_after(at);
}

/* - (Type)part:(Type)argument part:(Type)argument, up to `end` */
static void parse_method_head(struct parser *parser, const struct token *name,
                              const struct token *end, enum role role)
{
    unmark_uses(parser, name, end);
    for (const struct token *at = name; at < end;) {
        if (at->kind != TOKEN_COLON) {
            at = token_after(at);
            continue;
        }
        at = parse_method_type(parser, at + 1);
        if (at < end && at->kind == TOKEN_NAME)
            declare_local(parser, at++, role, KIND_ARGUMENT);
    }
    if (name < end && name->kind == TOKEN_NAME)
        declare(parser, name, role, KIND_FUNCTION);
}

static const struct token *parse_method(struct parser *parser, const struct token *sign,
                                        const struct token *end)
{
    const struct token *name = sign + 1 < end ? parse_method_type(parser, sign + 1) : end;
    /* - (id) ATTRIBUTE name: */
    while (name + 2 < end && name->kind == TOKEN_NAME && name[1].kind == TOKEN_NAME &&
           (name[2].kind == TOKEN_COLON || element_looks_like_macro(spelling_of(parser, name))))
        name++;
    const struct token *head_end = name;
    while (head_end < end && head_end->kind != TOKEN_SEMICOLON &&
           head_end->kind != TOKEN_OPEN_BRACE)
        head_end = token_after(head_end);
    /* A definition may keep the semicolon of its declaration. */
    const struct token *body = head_end + (head_end < end && head_end->kind == TOKEN_SEMICOLON);
    bool has_body = body < end && body->kind == TOKEN_OPEN_BRACE;

    uint32_t outer_region = parser->region;
    size_t outer_scope = scope_open(parser);
    if (has_body && name->kind == TOKEN_NAME)
        region_enter(parser, KIND_FUNCTION, name, parser_word(parser, name), sign,
                     group_close(body));
    parse_method_head(parser, name, head_end, has_body ? ROLE_DEF : ROLE_DECL);
    if (has_body) {
        struct label_scope labels = labels_open(parser, body);
        body = parse_block(parser, body);
        labels_close(parser, labels);
    }
    scope_close(parser, outer_scope);
    parser->region = outer_region;
    return body;
}

static bool starts_method(const struct token *token)
{
    return token->kind == TOKEN_SIGN &&
           (token[-1].kind == TOKEN_SEMICOLON || token[-1].kind == TOKEN_CLOSE_BRACE ||
            token[-1].kind == TOKEN_OBJC ||
            (token_starts_line(token) && token[-1].kind != TOKEN_NUMBER));
}

/* Methods, and between them whatever a file may hold, which is no member. */
static void parse_members(struct parser *parser, const struct token *at, const struct token *end,
                          uint32_t outer_region)
{
    uint32_t region = parser->region;
    while (at < end) {
        const struct token *next = token_after(at);
        while (next < end && !starts_method(next))
            next = token_after(next);
        if (at->kind == TOKEN_SIGN)
            at = parse_method(parser, at, next);
        parser->region = outer_region;
        parse_statements(parser, at, next, CONTEXT_FILE);
        parser->region = region;
        at = next;
    }
}

static bool opens_container(const struct parser *parser, const struct token *token)
{
    return token->kind == TOKEN_OBJC &&
           (is_spelt(parser, token, "interface") || is_spelt(parser, token, "implementation") ||
            (is_spelt(parser, token, "protocol") && token[1].kind == TOKEN_NAME &&
             token[2].kind != TOKEN_SEMICOLON && token[2].kind != TOKEN_COMMA));
}

/* Past the category, superclass and protocols after a container's name. */
static const struct token *parse_container_head(struct parser *parser, const struct token *name,
                                                const struct token *end, enum kind kind)
{
    const struct token *at = name[-1].kind == TOKEN_OPEN_PAREN ? token_after(name - 1) : name + 1;
    const struct token *defined = name;
    for (const struct token *next; at < end; at = MIN(next, end)) {
        if (at->kind == TOKEN_OPEN_PAREN) {
            defined = at[1].kind == TOKEN_NAME ? at + 1 : NULL;
            kind = KIND_INTERFACE;
            next = token_after(at);
        } else if (at->kind == TOKEN_COLON && at[1].kind == TOKEN_NAME) {
            next = at + 2;
        } else if (at->kind != TOKEN_LESS || !(next = angles_in_type(parser->analysis, at))) {
            break;
        }
    }
    unmark_uses(parser, name, name + 1);
    unmark_uses(parser, name[-1].kind == TOKEN_OPEN_PAREN ? name - 1 : name, at);
    if (defined)
        declare(parser, defined, ROLE_DEF, kind);
    parser_learn(parser, name, KNOWN_TYPE);
    return at;
}

static const struct token *parse_container(struct parser *parser, const struct token *keyword,
                                           const struct token *end)
{
    const struct token *name = keyword + 1;
    const struct token *last = name + 1;
    /* @interface GENERIC(List, Item) */
    if (name[1].kind == TOKEN_OPEN_PAREN && name[2].kind == TOKEN_NAME &&
        name[3].kind == TOKEN_COMMA)
        name += 2;
    while (last < end && !opens_container(parser, last) &&
           !(last->kind == TOKEN_OBJC && is_spelt(parser, last, "end")))
        last = token_after(last);
    bool is_ended = last < end && !opens_container(parser, last);
    enum kind kind = is_spelt(parser, keyword, "protocol") ? KIND_INTERFACE : KIND_CLASS;

    uint32_t outer_region = parser->region;
    region_enter(parser, kind, name, parser_word(parser, name), keyword, last - !is_ended);
    const struct token *at = parse_container_head(parser, name, last, kind);
    if (at < last && at->kind == TOKEN_OPEN_BRACE) {
        parse_statements(parser, at + 1, group_close(at), CONTEXT_CLASS);
        at = token_after(at);
    }
    parse_members(parser, at, last, outer_region);
    parser->region = outer_region;
    return last + is_ended;
}

/* @property (attributes) Type name; */
static const struct token *parse_property(struct parser *parser, const struct token *at,
                                          const struct token *end)
{
    if (at < end && at->kind == TOKEN_OPEN_PAREN) {
        for (const struct token *word = at + 1; word < group_close(at); word = token_after(word))
            if (word->kind == TOKEN_NAME && word[-1].kind != TOKEN_ASSIGN)
                mark_keyword(parser, word);
        at = token_after(at);
    }
    return at < end ? parse_declaration(parser, at, end,
                                        (struct place){.context = CONTEXT_CLASS, .start = at})
                    : end;
}

const struct token *parse_objc_keyword(struct parser *parser, const struct token *keyword,
                                       const struct token *end)
{
    const struct token *at = keyword + 1;
    if (at < end && at->kind == TOKEN_NAME && opens_container(parser, keyword))
        return parse_container(parser, keyword, end);
    if (is_spelt(parser, keyword, "property"))
        return parse_property(parser, at, end);
    if (is_spelt(parser, keyword, "end") || is_spelt(parser, keyword, "optional") ||
        is_spelt(parser, keyword, "required"))
        return at;
    /* A list of names: @class A, B; and @synthesize a = _a; */
    enum kind declared = is_spelt(parser, keyword, "class")      ? KIND_CLASS
                         : is_spelt(parser, keyword, "protocol") ? KIND_INTERFACE
                                                                 : KIND_UNKNOWN;
    for (; at < end && at->kind != TOKEN_SEMICOLON && at->kind != TOKEN_OBJC;
         at = token_after(at)) {
        unmark_uses(parser, at, token_after(at));
        if (declared && at->kind == TOKEN_NAME && (at == keyword + 1 || at[-1].kind == TOKEN_COMMA))
            declare(parser, at, ROLE_DECL, declared);
    }
    return at;
}
