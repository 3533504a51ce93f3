/* Prototypes and definitions of functions. */
#include "extract/c/parse.h"
#include "facts/name.h"

enum { MACRO_HEAD_NAME_MAX = 160 };

/* The name of a function that a macro heads: the macro and its arguments, as in TEST(A,B). */
static uint32_t macro_head_word(struct parser *parser, const struct token *macro)
{
    g_autoptr(GString) name = g_string_new(NULL);
    const struct token *close = group_close(macro + 1);
    const struct token *at = macro;
    for (; at < close && name->len < MACRO_HEAD_NAME_MAX; at++)
        name_append_token(name, token_text(parser->analysis, at));
    g_string_append(name, at < close ? "...)" : ")");
    return word_table_intern_copy(&parser->analysis->words, slice_of_string(name));
}

/* The argument that names such a function, or NULL: the first lone name, but of two the second,
 * as in TEST(Suite, Case) and FUNCTION(Type, name). */
static const struct token *headed_name(const struct parser *parser, const struct token *macro)
{
    const struct token *close = group_close(macro + 1);
    const struct token *first = NULL;
    const struct token *last = NULL;
    unsigned arguments = 0;
    for (const struct token *at = macro + 2, *end; at < close; at = end + 1, arguments++) {
        end = item_end(parser, at, close, false);
        if (at->kind == TOKEN_NAME && at + 1 == end &&
            spelling_of(parser, at) != ELEMENT_TYPE_LIKE) {
            first = first ? first : at;
            last = at;
        }
    }
    return arguments == 2 ? last : first;
}

static void enter_headed_function(struct parser *parser, const struct token *macro,
                                  const struct token *first, const struct token *last)
{
    /* Those that follow a head on its line only say more of it: CF(name) RECORDED(how) { */
    while (macro > first && !(macro->flags & TOKEN_STARTS_LINE) &&
           macro[-1].kind == TOKEN_CLOSE_PAREN) {
        const struct token *earlier = macro - 1;
        while (earlier > first &&
               !(earlier->kind == TOKEN_OPEN_PAREN && group_close(earlier) == macro - 1))
            earlier--;
        if (earlier == first || earlier[-1].kind != TOKEN_NAME || !headed_name(parser, earlier - 1))
            break;
        macro = earlier - 1;
    }
    const struct token *name = headed_name(parser, macro);
    struct occurrence *fact = name ? parser_fact(parser, name) : NULL;
    if (fact)
        fact->heads_function = true;
    region_enter(parser, KIND_FUNCTION, name ? name : macro, macro_head_word(parser, macro), first,
                 last);
}

/* Where a definition starts. Before a head that has its own type, a macro is a statement with no
 * semicolon if a gap follows it, or if it has names for arguments and a line to itself. */
static const struct token *definition_start(const struct head *head, struct place place)
{
    const struct token *start = place.start;
    const uint8_t *elements = head->shape.elements;
    for (unsigned i = 0; place.start == head->first && i + 1 < head->reading.name; i++) {
        if (!head_drops(head, i))
            break;
        const struct token *next = token_after(head->tokens[i]);
        bool is_statement = (elements[i] == ELEMENT_NAMES || elements[i] == ELEMENT_EMPTY) &&
                            (element_is_upper(elements[i - 1]) || elements[i - 1] == ELEMENT_PLAIN);
        if (next->flags & (is_statement ? TOKEN_STARTS_LINE : TOKEN_AFTER_GAP))
            start = next;
    }
    return start;
}

/* The body after a constructor's initialisers; `end` if there is none. */
static const struct token *body_after_initialisers(const struct parser *parser,
                                                   const struct token *colon,
                                                   const struct token *end)
{
    const struct token *at = colon + 1;
    while (at < end && at->kind != TOKEN_SEMICOLON) {
        if (at->kind == TOKEN_OPEN_BRACE &&
            ((at->flags & TOKEN_HOLDS_STATEMENT) ||
             (at[-1].kind != TOKEN_NAME && at[-1].kind != TOKEN_GREATER) ||
             (token_after(at)->kind != TOKEN_COMMA && token_after(at)->kind != TOKEN_OPEN_BRACE &&
              token_after(at)->kind != TOKEN_ELLIPSIS)))
            return at;
        at = at->kind == TOKEN_NAME ? full_name_at(parser, at, true).after : token_after(at);
    }
    return MIN(at, end);
}

/* In `size(size)` the first is the member, whatever parameter has its name. */
static void parse_initialisers(struct parser *parser, const struct token *colon,
                               const struct token *body, const struct token *constructor)
{
    for (const struct token *at = colon + 1, *end; at < body; at = end + 1) {
        end = item_end(parser, at, body, true);
        if (at->kind == TOKEN_NAME && token_opens(at[1].kind) &&
            parser_word(parser, at) != parser_word(parser, constructor) &&
            !parser_knows(parser, at, KNOWN_TYPE) &&
            (!parser_binding(parser, at) || parser_is_variable(parser, at))) {
            struct occurrence *member = parser_fact(parser, at++);
            if (member)
                member->access = ACCESS_WRITE;
        }
        parse_expression(parser, at, end);
    }
}

/* A K&R parameter is defined where its type is given; one that gets none, in the list. So is one
 * whose type a macro in the list gives to compilers with prototypes, as in `TYPE(int) count`. */
static void parse_old_parameters(struct parser *parser, const struct head *head)
{
    for (const struct token *at = head->old_parameters; at < head->end;)
        at = parse_declaration(parser, at, head->end,
                               (struct place){CONTEXT_BLOCK, at, true, ROLE_DEF});
    const struct token *open = group_open(head->old_parameters - 1);
    for (const struct token *at = open + 1; at < group_close(open); at = token_after(at)) {
        if (!is_listed_name(at))
            continue;
        if (!parser_binding(parser, at) || at[-1].kind == TOKEN_CLOSE_PAREN) {
            declare_local(parser, at, ROLE_DEF, KIND_ARGUMENT);
            continue;
        }
        refer(parser, at);
        struct occurrence *fact = parser_fact(parser, at);
        if (fact)
            fact->access = 0;
    }
}

static void parse_signature(struct parser *parser, const struct head *head, enum role role)
{
    parse_head_parts(parser, head, role);
    if (head->old_parameters) {
        parse_old_parameters(parser, head);
    } else if (head->tail < head->end) {
        unmark_uses(parser, head->tail, head->end);
        parse_expression(parser, head->tail + (head->tail->kind == TOKEN_ARROW), head->end);
    }
    if (head->reading.outcome == OUTCOME_FUNCTION)
        declare(parser, head_token(head, head->reading.name), role, KIND_FUNCTION);
}

/* The parts of a definition that follow its head. */
struct definition {
    const struct token *colon; /* of the initialisers, or NULL */
    const struct token *body;  /* NULL for `= default` */
    const struct token *last;  /* NULL if the head is only a prototype */
};

static struct definition find_definition(const struct parser *parser, const struct head *head,
                                         const struct token *end)
{
    struct definition definition = {0};
    const struct token *at = head->end;
    if (at < end && at->kind == TOKEN_ASSIGN) {
        if (at[1].kind == TOKEN_DEFAULT || at[1].kind == TOKEN_DELETE)
            definition.last = at + 1;
        return definition;
    }
    bool has_handlers = at < end && at->kind == TOKEN_TRY;
    at += has_handlers;
    if (at < end && at->kind == TOKEN_COLON) {
        definition.colon = at;
        at = body_after_initialisers(parser, at, end);
    }
    if (at >= end || at->kind != TOKEN_OPEN_BRACE)
        return definition;
    definition.body = at;
    at = token_after(at);
    while (has_handlers && at < end && at->kind == TOKEN_CATCH && at[1].kind == TOKEN_OPEN_PAREN &&
           token_after(at + 1)->kind == TOKEN_OPEN_BRACE)
        at = token_after(token_after(at + 1));
    definition.last = at - 1;
    return definition;
}

/* Where one macro's use looks like a function's head, and another starts the next line, the body is
 * the second one's. NULL if that is not so.
 *
 *     ENTRY(xor) RECORDED(nary XOR)
 *     FUNCTION(tohex) { */
static const struct token *macro_head_after(const struct parser *parser, const struct token *name,
                                            const struct token *body)
{
    const struct token *next =
        name->kind == TOKEN_NAME && name[1].kind == TOKEN_OPEN_PAREN ? token_after(name + 1) : body;
    bool is_head = next < body && next->kind == TOKEN_NAME && (next->flags & TOKEN_STARTS_LINE) &&
                   next[1].kind == TOKEN_OPEN_PAREN &&
                   element_is_upper(spelling_of(parser, name)) &&
                   element_is_upper(spelling_of(parser, next)) && headed_name(parser, next);
    return is_head && name[-1].kind == TOKEN_CLOSE_PAREN ? next : NULL;
}

const struct token *parse_function(struct parser *parser, const struct head *head,
                                   const struct token *end, struct place place)
{
    const struct token *name = head_token(head, head->reading.name);
    struct definition definition = find_definition(parser, head, end);
    const struct token *next_head = definition.body && !definition.colon
                                        ? macro_head_after(parser, name, definition.body)
                                        : NULL;
    if (next_head) {
        parse_expression(parser, head->first, next_head);
        return next_head;
    }
    size_t outer_scope = scope_open(parser);
    if (!definition.last) {
        parse_signature(parser, head, ROLE_DECL);
        scope_close(parser, outer_scope);
        return head->shape.ending == ENDING_PLAIN ? head->end : parse_rest(parser, head->end, end);
    }

    bool is_made = head->reading.outcome == OUTCOME_MACRO_HEAD && name[1].kind == TOKEN_OPEN_PAREN;
    const struct token *start = definition_start(head, place);
    uint32_t outer_region = parser->region;
    /* A friend is no member of the class that it is written in. */
    if ((head->specifiers & SPECIFIER_FRIEND) && outer_region != NONE)
        parser->region = parser->analysis->regions.items[outer_region].parent;
    if (is_made)
        enter_headed_function(parser, name, start, definition.last);
    else
        region_enter(parser, KIND_FUNCTION, name, parser_word(parser, name), start,
                     definition.last);
    parse_signature(parser, head, ROLE_DEF);
    if (definition.body) {
        if (definition.colon)
            parse_initialisers(parser, definition.colon, definition.body, name);
        struct label_scope labels = labels_open(parser, definition.body);
        parse_handlers(parser, parse_block(parser, definition.body), definition.last + 1);
        labels_close(parser, labels);
    }
    parser->region = outer_region;
    scope_close(parser, outer_scope);
    return definition.last + 1;
}
