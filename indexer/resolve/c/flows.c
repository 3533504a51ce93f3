/* Where the value of one name goes. The expression around it is widened for as long as it has that
 * value, and then its place tells:
 *
 *     file->f_op->read = ready ? (read_t)&quick_read : NULL;
 *                 ^ is where              ^ this goes
 *
 * Subscripts, `*` and `&` are passed over, so an array of pointers counts as one pointer. */
#include "resolve/c/tokens.h"

#include "util/path.h"

#define DATA_KINDS (BIT(KIND_VARIABLE) | BIT(KIND_MEMBER) | BIT(KIND_LOCAL) | BIT(KIND_ARGUMENT))

enum { COPIES_TRIED = 8, GUESSES_MAX = 4 };

struct expression {
    struct tokens *tokens;
    int first, last;
    bool is_only_for_calls; /* stores and the like are passed over */
};

static void follow_expression(struct expression value, value_flow_vector *flows);

/* The first token of `a.b[i]->c`, for the index of its last name. */
static int chain_start(struct tokens *tokens, int at)
{
    at = qualified_name_start(tokens, at);
    while (token_selects_member(kind_at(tokens, at - 1))) {
        int before = at - 2;
        bool has_group = false;
        for (; token_closes(kind_at(tokens, before)) && !has_group; before--) {
            has_group = kind_at(tokens, before) == TOKEN_CLOSE_PAREN;
            before = partner_of(tokens, before);
        }
        enum token_kind kind = kind_at(tokens, before);
        if (kind != TOKEN_NAME && kind != TOKEN_VALUE)
            return before + 1;
        at = qualified_name_start(tokens, before);
    }
    return at;
}

bool is_member_initialiser(struct tokens *tokens, int at)
{
    if (!file_is_cxx(tokens->file))
        return false;
    while (kind_at(tokens, at - 1) == TOKEN_COMMA && token_closes(kind_at(tokens, at - 2))) {
        at = partner_of(tokens, at - 2) - 1;
        if (kind_at(tokens, at) == TOKEN_GREATER)
            at = angle_partner_of(tokens, at) - 1;
        at = qualified_name_start(tokens, at);
    }
    if (kind_at(tokens, at - 1) != TOKEN_COLON)
        return false;
    int close = at - 2 - (kind_at(tokens, at - 2) == TOKEN_NOEXCEPT);
    struct piece head = kind_at(tokens, close) == TOKEN_CLOSE_PAREN
                            ? token_at(tokens, partner_of(tokens, close) - 1)
                            : token_at(tokens, LOST);
    return head.kind == TOKEN_NAME &&
           declaration_at(tokens->resolver, head.file, head.text, head.offset);
}

bool declaration_may_hold_function(struct resolver *resolver, struct declaration *declaration)
{
    if (!(BIT(declaration->kind) & DATA_KINDS))
        return false;
    const struct type *type = declaration_type(resolver, declaration, NULL);
    bool is_pointer = type->form == TYPE_POINTER;
    while (type->form == TYPE_POINTER)
        type = type->target;
    return type->form == TYPE_BUILT_IN ? is_pointer && strcmp(type->name, "void") == 0
                                       : type->form != TYPE_RECORD;
}

/* Where the struct is not known, as in a macro's body: the few members of that name that could be
 * called. */
static struct declarations guess_members(struct tokens *tokens, const char *name)
{
    enum { READ_MAX = 64 };
    struct resolver *resolver = tokens->resolver;
    struct declarations all = declarations_named(resolver, name, MEMBER_DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, all,
                      each->kind == KIND_MEMBER && language_is_c_family(each->file->language));
    if (all.count > GUESSES_MAX)
        PREFER_DECLARATIONS(resolver, each, all,
                            slice_equal(path_folder(each->file->indexed.path),
                                        path_folder(tokens->file->indexed.path)));
    if (all.count > GUESSES_MAX)
        all = keep_included(
            resolver, &(struct name_use){tokens->file, tokens->offset, name, .is_brief = true},
            all);
    if (all.count <= READ_MAX)
        KEEP_DECLARATIONS(resolver, each, all, declaration_may_hold_function(resolver, each));
    return all.count <= GUESSES_MAX ? all : (struct declarations){0};
}

static struct declarations holders_of(struct tokens *tokens, int at, struct meaning meaning,
                                      bool *is_unsure)
{
    struct resolver *resolver = tokens->resolver;
    *is_unsure = meaning.certainty != CERTAIN;
    if (meaning.certainty == OPEN && !meaning.found.count &&
        token_selects_member(kind_at(tokens, at - 1)))
        return guess_members(tokens, token_at(tokens, at).text);
    /* #define handler action.on_signal */
    struct declaration *macro = meaning.found.count ? meaning.found.items[0] : NULL;
    int last;
    struct tokens *expansion = macro && macro->kind == KIND_MACRO && !macro->has_parameters
                                   ? expand_macro(tokens, at, macro, &last)
                                   : NULL;
    if (expansion) {
        expansion->receiver = meaning.receiver;
        for (last = (int)expansion->after.count - 1; kind_at(expansion, last) == TOKEN_CLOSE_PAREN;)
            last--;
        if (kind_at(expansion, last) == TOKEN_NAME)
            return holders_named(expansion, last, is_unsure);
    }
    KEEP_DECLARATIONS(resolver, each, meaning.found, BIT(each->kind) & DATA_KINDS);
    return meaning.found;
}

struct declarations holders_named(struct tokens *tokens, int at, bool *is_unsure)
{
    return holders_of(tokens, at, resolve_token(tokens, at, ALL_KINDS, false), is_unsure);
}

static struct declaration *declared_at(struct tokens *tokens, int at)
{
    struct piece name = token_at(tokens, at);
    const struct hit *hit = name.kind == TOKEN_NAME && !name.origin && name.file
                                ? file_hit_at(tokens->resolver, name.file, name.text, name.offset)
                                : NULL;
    return hit && hit->role != ROLE_REF && (BIT(hit->kind) & DATA_KINDS)
               ? declaration_at(tokens->resolver, name.file, name.text, name.offset)
               : NULL;
}

/* The name that is declared or assigned to by what ends at `last`: `f` in `int (*f[2])(int x)`, in
 * `*a->f` and in `f UNUSED`. LOST for a designator of an array, such as `[2]`. */
static int assigned_name(struct tokens *tokens, int last)
{
    enum { PASSED_MAX = 16 };
    for (int passed = 0; passed < PASSED_MAX; passed++) {
        enum token_kind kind = kind_at(tokens, last);
        int before = token_closes(kind) ? partner_of(tokens, last) - 1 : last - 1;
        enum token_kind previous = kind_at(tokens, before);
        bool is_attribute = previous == TOKEN_NAME || previous == TOKEN_CLOSE_BRACKET ||
                            (previous == TOKEN_CLOSE_PAREN &&
                             kind_at(tokens, partner_of(tokens, before) - 1) == TOKEN_CLOSE_PAREN);
        if (kind == TOKEN_NAME && (!is_attribute || tokens->macro || declared_at(tokens, last)))
            return last;
        if (kind == TOKEN_CLOSE_PAREN && previous == TOKEN_ATTRIBUTE)
            last = before - 1;
        else if (kind == TOKEN_CLOSE_PAREN && previous != TOKEN_CLOSE_PAREN)
            last--;
        else if (kind == TOKEN_NAME || kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET ||
                 kind == TOKEN_QUALIFIER || kind == TOKEN_NOEXCEPT)
            last = before;
        else
            break;
    }
    return LOST;
}

static void store_in_name(struct tokens *tokens, int at, value_flow_vector *flows)
{
    struct resolver *resolver = tokens->resolver;
    struct declaration *declared = declared_at(tokens, at);
    struct meaning meaning =
        declared ? (struct meaning){.found = declarations_of_one(resolver, declared)}
                 : resolve_token(tokens, at, ALL_KINDS, false);
    bool is_unsure;
    struct declarations holders = holders_of(tokens, at, meaning, &is_unsure);
    FOREACH_DECLARATION (each, holders)
        *vector_push(flows) = (struct value_flow){FLOW_STORED, each, .is_unsure = is_unsure};
    if (!holders.count)
        *vector_push(flows) = (struct value_flow){
            FLOW_STORED,
            .outside = resolver_join(resolver, meaning.receiver ? meaning.receiver->name : "",
                                     token_at(tokens, at).text)};
}

static void store_in_element(struct tokens *tokens, int at, value_flow_vector *flows);

/* Of the value, or the braces, that start at `first`, after an `=`. */
static void store_by_assignment(struct tokens *tokens, int first, value_flow_vector *flows)
{
    int name = assigned_name(tokens, first - 2), start = first - 2;
    if (name != LOST) {
        store_in_name(tokens, name, flows);
        start = chain_start(tokens, name);
        if (kind_at(tokens, start - 1) == TOKEN_ASSIGN) /* a = b = f */
            store_by_assignment(tokens, start, flows);
        return;
    }
    while (kind_at(tokens, start) == TOKEN_CLOSE_BRACKET)
        start = partner_of(tokens, start) - 1;
    store_in_element(tokens, start + 1, flows);
}

/* Of the element of a list in braces that starts at `at`. */
static void store_in_element(struct tokens *tokens, int at, value_flow_vector *flows)
{
    struct tokens *outer = tokens;
    int open = initialiser_around(&outer, at);
    if (open == LOST || !resolver_enter(tokens->resolver))
        return;
    const struct type *type = type_of_braces(outer, open);
    for (; open == 0 && outer->outer; outer = outer->outer)
        open = outer->use_first;
    enum token_kind before = kind_at(outer, open - 1);
    struct declaration *member =
        type->form == TYPE_RECORD ? member_by_position(tokens, at, type) : NULL;
    if (member && declaration_may_hold_function(tokens->resolver, member))
        *vector_push(flows) =
            (struct value_flow){FLOW_STORED, member, .is_unsure = type->is_unsure};
    else if (type->form == TYPE_RECORD || (type->form == TYPE_EXTERNAL && !type->arguments))
        *vector_push(flows) = (struct value_flow){FLOW_STORED, .outside = type->name};
    else if (before == TOKEN_ASSIGN)
        store_by_assignment(outer, open, flows);
    else if (before == TOKEN_OPEN_BRACE || before == TOKEN_COMMA)
        store_in_element(outer, open, flows);
    else if (declared_at(outer, open - 1) || is_member_initialiser(outer, open - 1))
        store_in_name(outer, open - 1, flows);
    resolver_leave(tokens->resolver);
}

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
    struct scope *body = type->form == TYPE_RECORD && type->owner
                             ? *record_bodies(resolver, type, NULL, &(enum certainty){0})
                             : NULL;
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
    struct declaration *declared = declared_at(tokens, name);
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
        store_in_name(tokens, name, flows);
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
        store_by_assignment(tokens, value.first, flows);
    else if (before == TOKEN_RETURN)
        give_back(tokens, source_function_at(source, tokens->offset), flows);
    else if (kind_at(tokens, open) == TOKEN_OPEN_PAREN)
        pass(value, open, index, flows);
    else if (tokens->is_directive && open == LOST && after == TOKEN_END)
        give_back(tokens, source_macro_at(source, tokens->offset), flows);
    else if (after != TOKEN_SEMICOLON &&
             (before == TOKEN_COMMA || before == TOKEN_OPEN_BRACE || before == TOKEN_END))
        store_in_element(tokens, value.first, flows);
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

struct declaration *variable_initialised_at(struct resolver *resolver, struct code_file *file,
                                            uint32_t offset)
{
    struct tokens *tokens = tokens_at(resolver, file, offset);
    /* As in `struct a b = MACRO(f);` */
    for (int at = 0; kind_at(tokens, at) != TOKEN_END;) {
        int open = enclosing_bracket(tokens, at, &(unsigned){0});
        at = kind_at(tokens, open) == TOKEN_OPEN_PAREN ? open - 1 : at;
        struct declaration *declared = kind_at(tokens, at - 1) == TOKEN_ASSIGN
                                           ? declared_at(tokens, assigned_name(tokens, at - 2))
                                           : NULL;
        if (declared)
            return declared;
        if (at != open - 1)
            break;
    }
    for (const struct brace *brace = brace_around(resolver, file, offset); brace;
         brace = brace_outer(file, brace)) {
        tokens = tokens_at(resolver, file, brace->open);
        int last = -1 - (kind_at(tokens, -1) == TOKEN_ASSIGN);
        struct declaration *declared = last == -2 || kind_at(tokens, last) == TOKEN_NAME
                                           ? declared_at(tokens, assigned_name(tokens, last))
                                           : NULL;
        if (declared)
            return declared;
    }
    return NULL;
}
