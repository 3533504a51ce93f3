/* Where the value of one name goes. The expression around it is widened for as long as it has that
 * value, and then its place tells:
 *
 *     file->f_op->read = ready ? (read_t)&quick_read : NULL;
 *                 ^ is where              ^ this goes
 *
 * Subscripts, `*` and `&` are passed over, so an array of pointers counts as one pointer. */
#include "resolve/calls/calls.h"

#include "util/path.h"

enum { COPIES_TRIED = 8 };

struct expression {
    struct tokens *tokens;
    int first, last;
    bool is_only_for_calls; /* stores and the like are passed over */
};

static void follow_expression(struct expression value, value_flow_vector *flows);

/* Follows each copy of an argument through a macro's expansion. */
static void pass_to_macro(struct expression value, int name, struct declaration *macro,
                          value_flow_vector *flows)
{
    struct piece first = token_at(value.tokens, value.first);
    int last, length = value.last - value.first;
    struct tokens *expansion = expand_macro(value.tokens, name, macro, &last);
    for (int at = 0, tried = 0;
         expansion && at < (int)expansion->after.count && tried < COPIES_TRIED; at++) {
        struct piece copy = token_at(expansion, at);
        if (copy.text == first.text && copy.offset == first.offset && copy.file == first.file) {
            follow_expression(
                (struct expression){expansion, at, at + length, value.is_only_for_calls}, flows);
            tried++;
        }
    }
}

/* The constructors that `A(x)`, `new A(x)` or `A a(x)` may call. */
static struct declarations constructors_of(struct tokens *tokens, int open,
                                           struct declaration *named)
{
    struct resolver *resolver = tokens->resolver;
    const struct type *type = declaration_type(resolver, named, NULL);
    struct scope *body = type->owner ? record_body(resolver, type) : NULL;
    if (!body)
        return (struct declarations){0};
    struct meaning meaning = {.found = file_name(resolver, body->file, body->name)->declarations};
    KEEP_DECLARATIONS(resolver, each, meaning.found,
                      each->scope == body && declaration_is_constructor(each));
    choose_overload(tokens, open, &meaning);
    return meaning.found;
}

static void pass_to_functions(struct resolver *resolver, struct meaning callee, unsigned index,
                              value_flow_vector *flows)
{
    FOREACH_DECLARATION (declared, callee.found) {
        struct declarations definitions = declared->kind == KIND_FUNCTION
                                              ? definitions_of(resolver, declared)
                                              : (struct declarations){0};
        FOREACH_DECLARATION (function, definitions) {
            struct declaration *parameter = parameter_at(resolver, function, index);
            if (parameter)
                *vector_push(flows) = (struct value_flow){FLOW_PASSED, parameter,
                                                          .is_unsure = callee.certainty != CERTAIN};
        }
    }
}

/* For a name that only macros have, any nearby definition will do. To settle which one is meant
 * would take a search of all the includes. */
static struct meaning callee_at(struct expression value, int name)
{
    struct tokens *tokens = value.tokens;
    struct resolver *resolver = tokens->resolver;
    struct declarations macros = token_selects_member(kind_at(tokens, name - 1))
                                     ? (struct declarations){0}
                                     : macros_named(tokens, name);
    struct declarations functions =
        macros.count && !value.is_only_for_calls
            ? declarations_named(resolver, token_at(tokens, name).text, DEFINITIONS, NULL)
            : (struct declarations){0};
    KEEP_DECLARATIONS(resolver, each, functions,
                      each->kind != KIND_MACRO && language_is_c_family(each->file->language));
    return value.is_only_for_calls || (macros.count && !functions.count)
               ? (struct meaning){.found = macros}
               : resolve_token(tokens, name, ALL_KINDS, false);
}

/* Of the argument at `index` of the call whose parenthesis is at `open`. */
static void pass(struct expression value, int open, unsigned index, value_flow_vector *flows)
{
    struct tokens *tokens = value.tokens;
    int name = open - 1;
    if (kind_at(tokens, name) == TOKEN_GREATER)
        name = angle_partner_of(tokens, name) - 1;
    while (token_closes(kind_at(tokens, name))) /* (*p)(x) and p[i](x) */
        name = kind_at(tokens, name) == TOKEN_CLOSE_PAREN ? name - 1 : partner_of(tokens, name) - 1;
    if (kind_at(tokens, name) != TOKEN_NAME)
        return;
    /* __attribute__((cleanup(f))) calls it at the end of the block. */
    if (kind_at(tokens, name - 3) == TOKEN_ATTRIBUTE &&
        strstr(token_at(tokens, name).text, "cleanup")) {
        *vector_push(flows) = (struct value_flow){FLOW_CALLED, .to = NULL};
        return;
    }
    struct declaration *declared = variable_declared_at(tokens, name);
    struct meaning callee =
        declared ? (struct meaning){.found = declarations_of_one(tokens->resolver, declared)}
                 : callee_at(value, name);
    struct declaration *first = callee.found.count ? callee.found.items[0] : NULL;
    bool is_initialised =
        declared || (first && first->kind == KIND_MEMBER && is_member_initialiser(tokens, name));
    size_t known = flows->count, tried = 0;
    FOREACH_DECLARATION (each, callee.found)
        if (each->kind == KIND_MACRO && tried++ < MACRO_VARIANTS_TRIED)
            pass_to_macro(value, name, each, flows);
    if (value.is_only_for_calls)
        return;
    if (first && (is_initialised || (BIT(first->kind) & TYPE_KINDS)))
        callee.found = constructors_of(tokens, open, first);
    callee.found =
        declarations_unite(tokens->resolver, callee.found, call_overriders(tokens, name, &callee));
    pass_to_functions(tokens->resolver, callee, index, flows);
    FOREACH_DECLARATION (each, callee.found)
        if (declaration_may_hold_function(tokens->resolver, each))
            *vector_push(flows) = (struct value_flow){
                FLOW_PASSED, each, .is_unsure = callee.certainty != CERTAIN, index + 1};
    if (is_initialised && !callee.found.count)
        assign_to_name(tokens, name, flows);
    if (flows->count == known && !tried &&
        !g_str_has_prefix(token_at(tokens, name).text, "__builtin_"))
        *vector_push(flows) =
            (struct value_flow){FLOW_PASSED, .outside = token_at(tokens, name).text};
}

static void give_back(struct tokens *tokens, struct extent around, value_flow_vector *flows)
{
    struct resolver *resolver = tokens->resolver;
    struct declaration *function =
        around.name.data
            ? declaration_at(resolver, tokens->file, resolver_intern(resolver, around.name),
                             around.name_offset)
            : NULL;
    if (function)
        *vector_push(flows) = (struct value_flow){FLOW_RETURNED, function, .is_unsure = false};
}

static bool ends_operand(enum token_kind kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_CLOSE_BRACKET;
}

static bool starts_item(enum token_kind kind)
{
    return kind == TOKEN_END || kind == TOKEN_ASSIGN || kind == TOKEN_COMMA ||
           kind == TOKEN_SEMICOLON || token_opens(kind) || token_starts_statement(kind);
}

static void widen_to(struct expression *value, struct tokens *tokens, int first, int last)
{
    *value = (struct expression){tokens, first, last, value->is_only_for_calls};
}

/* Widens an arm of `a ? b : c` to the whole. */
static bool widen_to_conditional(struct expression *value)
{
    struct tokens *tokens = value->tokens;
    bool has_question = kind_at(tokens, value->last + 1) == TOKEN_QUESTION;
    int at = value->first - 1;
    for (; !starts_item(kind_at(tokens, at)); at--) {
        has_question |= kind_at(tokens, at) == TOKEN_QUESTION;
        at = token_closes(kind_at(tokens, at)) ? partner_of(tokens, at) : at;
    }
    if (has_question)
        widen_to(value, tokens, at + 1, end_of_item(tokens, value->last, false) - 1);
    return has_question;
}

/* Widens `x` to `(x)`, or to a cast or a move of it. */
static bool widen_to_parentheses(struct expression *value)
{
    struct tokens *tokens = value->tokens;
    int head = value->first - 2;
    enum token_kind kind = kind_at(tokens, head);
    if (kind == TOKEN_GREATER && kind_at(tokens, angle_partner_of(tokens, head) - 1) == TOKEN_CAST)
        head = angle_partner_of(tokens, head) - 2;
    else if (kind == TOKEN_NAME && kind_at(tokens, head - 1) == TOKEN_SCOPE &&
             text_at_is(tokens, head, "move"))
        head = qualified_name_start(tokens, head) - 1;
    else if (ends_operand(kind) || kind == TOKEN_GREATER || kind == TOKEN_SIZEOF ||
             kind == TOKEN_TYPEOF || (token_starts_statement(kind) && kind != TOKEN_RETURN) ||
             (kind == TOKEN_CLOSE_PAREN &&
              kind_at(tokens, partner_of(tokens, head) + 1) == TOKEN_STAR))
        return false;
    widen_to(value, tokens, head + 1, value->last + 1);
    return true;
}

/* One step outwards, to an expression with the same value. */
static bool widen(struct expression *value)
{
    struct tokens *tokens = value->tokens;
    enum token_kind before = kind_at(tokens, value->first - 1),
                    after = kind_at(tokens, value->last + 1);
    int group = before == TOKEN_CLOSE_PAREN ? partner_of(tokens, value->first - 1) : LOST;
    if (after == TOKEN_OPEN_PAREN || token_selects_member(after))
        return false;
    if (after == TOKEN_OPEN_BRACKET)
        value->last = partner_of(tokens, value->last + 1);
    else if (token_selects_member(before)) /* object->*method */
        value->first = chain_start(tokens, value->first - 2);
    else if (before == TOKEN_STAR || before == TOKEN_AMPERSAND)
        value->first--;
    else if (group != LOST && !ends_operand(kind_at(tokens, group - 1)) &&
             (kind_at(tokens, group - 1) == TOKEN_RETURN ||
              !token_starts_statement(kind_at(tokens, group - 1))))
        value->first = group;
    else if (before == TOKEN_OPEN_PAREN && after == TOKEN_CLOSE_PAREN)
        return widen_to_parentheses(value);
    else if (before == TOKEN_END && after == TOKEN_END && tokens->outer)
        widen_to(value, tokens->outer, tokens->use_first, tokens->use_last);
    else if (after == TOKEN_SEMICOLON && kind_at(tokens, value->last + 3) == TOKEN_CLOSE_PAREN &&
             kind_at(tokens, value->last + 2) == TOKEN_CLOSE_BRACE && before != TOKEN_ASSIGN &&
             before != TOKEN_RETURN) /* ({ ...; x; }) */
        widen_to(value, tokens, partner_of(tokens, value->last + 3), value->last + 3);
    else if (after == TOKEN_QUESTION ? kind_at(tokens, value->last + 2) == TOKEN_COLON
                                     : before == TOKEN_QUESTION || before == TOKEN_COLON)
        return widen_to_conditional(value);
    else
        return false;
    return value->first > LOST + 2 && value->last > LOST + 2;
}

static void follow_whole(struct expression value, value_flow_vector *flows)
{
    struct tokens *tokens = value.tokens;
    struct source *source = file_source(tokens->resolver, tokens->file);
    enum token_kind before = kind_at(tokens, value.first - 1),
                    after = kind_at(tokens, value.last + 1);
    /* After `#define release free`, a use of the macro is one of the function. */
    bool is_alias = tokens->is_directive && !tokens->macro && before == TOKEN_END &&
                    after == TOKEN_END && value.first == value.last;
    if (is_alias || (after == TOKEN_OPEN_PAREN && !is_member_initialiser(tokens, value.first)))
        *vector_push(flows) = (struct value_flow){FLOW_CALLED, .to = NULL};
    if (after != TOKEN_COMMA && after != TOKEN_SEMICOLON && after != TOKEN_END &&
        !token_closes(after))
        return;
    unsigned index = 0;
    int open = before == TOKEN_COMMA || token_opens(before)
                   ? enclosing_bracket(tokens, value.first, &index)
                   : LOST;
    if (value.is_only_for_calls && kind_at(tokens, open) != TOKEN_OPEN_PAREN)
        return;
    if (before == TOKEN_ASSIGN)
        assign_after_equals(tokens, value.first, flows);
    else if (before == TOKEN_COLON && old_designated_record(tokens, value.first - 2))
        assign_to_name(tokens, value.first - 2, flows);
    else if (before == TOKEN_RETURN)
        give_back(tokens, source_function_at(source, tokens->offset), flows);
    else if (kind_at(tokens, open) == TOKEN_OPEN_PAREN)
        pass(value, open, index, flows);
    else if (tokens->is_directive && open == LOST && after == TOKEN_END)
        give_back(tokens, source_macro_at(source, tokens->offset), flows);
    else if (after != TOKEN_SEMICOLON &&
             (before == TOKEN_COMMA || before == TOKEN_OPEN_BRACE || before == TOKEN_END))
        assign_to_element(tokens, value.first, flows);
}

static void follow_expression(struct expression value, value_flow_vector *flows)
{
    enum { WIDENINGS_MAX = 64 };
    struct resolver *resolver = value.tokens->resolver;
    if (!resolver_enter(resolver))
        return;
    for (int i = 0; i < WIDENINGS_MAX && widen(&value);)
        i++;
    follow_whole(value, flows);
    resolver_leave(resolver);
}

static void follow_name(struct tokens *tokens, int at, bool is_result, bool is_only_for_calls,
                        value_flow_vector *flows)
{
    int last = token_past(tokens, at, file_is_cxx(tokens->file)) - 1;
    if (is_result && kind_at(tokens, last + 1) != TOKEN_OPEN_PAREN)
        return;
    follow_expression((struct expression){tokens, chain_start(tokens, at),
                                          is_result ? partner_of(tokens, last + 1) : last,
                                          is_only_for_calls},
                      flows);
}

void follow_value(struct tokens *tokens, int at, bool is_result, value_flow_vector *flows)
{
    follow_name(tokens, at, is_result, false, flows);
}

bool value_is_called(struct tokens *tokens, int at, bool is_result)
{
    value_flow_vector flows = {0};
    follow_name(tokens, at, is_result, true, &flows);
    bool is_called = flows.count > 0;
    vector_release(&flows);
    return is_called;
}
