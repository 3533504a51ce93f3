/* The types of expressions. A chain such as `a.b->c(x).d` is read from its end, one link at a time.
 */
#include "resolve/c/rules.h"

static const struct type *result_of(struct resolver *resolver, const struct type *callee);

static bool may_have_members(const struct type *type)
{
    return type->form == TYPE_POINTER ? may_have_members(type->target)
                                      : type->form != TYPE_UNKNOWN && type->form != TYPE_BUILT_IN;
}

static const char *innermost_name(const struct type *type)
{
    return type->form == TYPE_POINTER ? innermost_name(type->target) : type->name;
}

/* The type of what may be either. With `is_choice` only one is meant, as of two overloads; else
 * both are, as of two #if arms. */
static const struct type *type_of_either(struct resolver *resolver, const struct type *type,
                                         const struct type *other, bool is_choice)
{
    if (type->form == TYPE_UNKNOWN)
        return other;
    if (!may_have_members(other) || !may_have_members(type) ||
        (innermost_name(type) == innermost_name(other) && *innermost_name(type)))
        return type;
    type = type_with_variant(resolver, type, other);
    return is_choice ? type_doubted(resolver, type) : type;
}

/* Whether the next of several declarations can add to a type. Expanding a macro is slow. */
static bool may_add(const struct type *type, const struct meaning *meaning, size_t next)
{
    enum { EXPANSIONS_MAX = 3 };
    return next < meaning->found.count &&
           (type->form == TYPE_UNKNOWN ||
            (may_have_members(type) &&
             next <
                 (meaning->found.items[next]->kind == KIND_MACRO ? EXPANSIONS_MAX : VARIANTS_MAX)));
}

/* What an overloaded operator, or a method that takes nothing, gives. */
static const struct type *method_result(struct resolver *resolver, const struct type *type,
                                        const char *name)
{
    if (type->form == TYPE_EXTERNAL)
        return library_member(resolver, type,
                              name + (g_str_has_prefix(name, "operator") ? strlen("operator") : 0));
    struct meaning meaning = lookup_member(
        resolver, type, resolver_intern(resolver, slice_of(name)), BIT(KIND_FUNCTION), false);
    choose_by_const(resolver, &meaning);
    FOREACH_DECLARATION (method, meaning.found) {
        const struct type *function = declaration_type(resolver, method, meaning.bindings);
        if (function->form == TYPE_FUNCTION && function->target->form != TYPE_UNKNOWN)
            return function->target;
    }
    /* The class may have it from a container of the standard library. */
    struct scope *body = meaning.found.count ? NULL : record_body(resolver, type);
    for (const struct type *const *base = body ? record_bases(resolver, body, meaning.bindings)
                                               : NULL;
         base && *base; base++)
        if ((*base)->form == TYPE_EXTERNAL)
            return method_result(resolver, *base, name);
    return &unknown_type;
}

const struct type *type_dereferenced(struct resolver *resolver, const struct type *type)
{
    return type->form == TYPE_POINTER    ? type->target
           : type->form == TYPE_FUNCTION ? type
                                         : method_result(resolver, type, "operator*");
}

const struct type *type_behind_arrow(struct resolver *resolver, const struct type *type)
{
    enum { ARROWS_MAX = 4 };
    for (int i = 0; i < ARROWS_MAX &&
                    (type->form == TYPE_RECORD || (type->form == TYPE_EXTERNAL && type->arguments));
         i++) {
        bool is_cxx = type->form == TYPE_EXTERNAL || type->owner;
        const struct type *next =
            is_cxx ? method_result(resolver, type, "operator->") : &unknown_type;
        /* Where it was only guessed that a call gives a class, it may give a pointer to one. */
        if (next->form == TYPE_UNKNOWN)
            return type->is_guessed || !is_cxx ? type : &unknown_type;
        type = next;
    }
    /* The name of a pointer's typedef that is not in the tree, or of an unknown smart pointer. */
    if (type->form == TYPE_EXTERNAL)
        return type->owner ? &unknown_type : type;
    return type->form == TYPE_POINTER ? type->target : &unknown_type;
}

const struct type *type_of_elements(struct resolver *resolver, const struct type *type)
{
    if (type->form == TYPE_POINTER)
        return type->target;
    if (type->form == TYPE_EXTERNAL)
        return library_element(resolver, type);
    return type_dereferenced(resolver, method_result(resolver, type, "begin"));
}

static const struct type *result_of(struct resolver *resolver, const struct type *callee)
{
    while (callee->form == TYPE_POINTER)
        callee = callee->target;
    return callee->form == TYPE_FUNCTION ? callee->target
                                         : method_result(resolver, callee, "operator()");
}

static const struct type *type_of_this(struct tokens *tokens)
{
    struct scope *scope = scope_at(tokens->resolver, tokens->file, tokens->offset);
    const struct type *class = scope_class(tokens->resolver, scope);
    struct declaration *method =
        scope && scope->kind == KIND_FUNCTION
            ? declaration_at(tokens->resolver, scope->file, scope->name, scope->name_offset)
            : NULL;
    return type_with_const(tokens->resolver, class,
                           method && declaration_signature(tokens->resolver, method)->is_const);
}

const struct type *implicit_receiver(struct tokens *tokens, const struct meaning *meaning)
{
    const struct declaration *first = meaning->found.count ? meaning->found.items[0] : NULL;
    return meaning->receiver || !first || !scope_is_record(first->scope) ||
                   !file_is_cxx(tokens->file)
               ? meaning->receiver
               : type_of_this(tokens);
}

static const struct type *type_of_expansion(struct tokens *tokens, int at,
                                            struct declaration *macro, const struct type *receiver,
                                            int last)
{
    int end;
    struct tokens *expansion = expand_macro(tokens, at, macro, &end);
    if (!expansion || !expansion->after.count)
        return &unknown_type;
    expansion->receiver = receiver;
    const struct type *type = type_of_expression(expansion, 0, (int)expansion->after.count - 1);
    /* A macro without parameters may name the function that is called. */
    return end == last ? type : result_of(tokens->resolver, type);
}

static const struct type *type_of_name(struct tokens *tokens, int at)
{
    struct resolver *resolver = tokens->resolver;
    struct meaning meaning = resolve_token(tokens, at, ALL_KINDS, true);
    const struct type *type = meaning.type && meaning.receiver ? meaning.type : &unknown_type;
    for (size_t i = 0; may_add(type, &meaning, i); i++) {
        struct declaration *declaration = meaning.found.items[i];
        const struct type *own =
            declaration->kind == KIND_MACRO
                ? type_of_expansion(tokens, at, declaration, meaning.receiver, at)
                : declaration_type(resolver, declaration,
                                   declaration->is_local ? tokens->bindings : meaning.bindings);
        type = type_of_either(resolver, type, own, false);
    }
    if (meaning.is_any_member_possible)
        type = type_doubted(resolver, type);
    /* The members of a const object are const. */
    bool is_object = meaning.found.count && meaning.found.items[0]->kind == KIND_MEMBER &&
                     type->owner && !type->is_const;
    const struct type *receiver = is_object ? implicit_receiver(tokens, &meaning) : NULL;
    return receiver && receiver->is_const &&
                   !declaration_has_word(resolver, meaning.found.items[0], "mutable")
               ? type_with_const(resolver, type, true)
               : type;
}

static const struct type *result_of_function(struct tokens *tokens, int open,
                                             struct declaration *function,
                                             const struct template_binding *bindings,
                                             const struct type *const *explicit)
{
    struct resolver *resolver = tokens->resolver;
    int name;
    struct tokens *head =
        file_is_cxx(function->file) ? declaration_tokens(resolver, function, &name) : NULL;
    int start = head ? declaration_start(head, name) : LOST;
    if (head && kind_at(head, start) == TOKEN_TEMPLATE)
        bindings = bind_template(head, start, explicit,
                                 deduce_arguments(tokens, open, function, bindings));
    const struct type *result = result_of(resolver, declaration_type(resolver, function, bindings));
    if ((result->form != TYPE_UNKNOWN && result->form != TYPE_PARAMETER) || !explicit ||
        !*explicit || (*explicit)->form != TYPE_RECORD)
        return result;
    /* The result of cast<T>(x) is computed by traits that we do not follow, but it is T. */
    struct type *guess = type_new(resolver, **explicit);
    guess->is_guessed = true;
    return guess;
}

/* Of a call whose callee is the name that ends at `last`, with any template arguments. */
static const struct type *type_of_call(struct tokens *tokens, int last, int open, int close)
{
    struct resolver *resolver = tokens->resolver;
    int at = kind_at(tokens, last) == TOKEN_GREATER ? angle_partner_of(tokens, last) - 1 : last;
    const struct type *const *explicit =
        at == last ? NULL : read_template_arguments(tokens, at + 1);
    if (kind_at(tokens, at) == TOKEN_CAST)
        return explicit && *explicit ? *explicit : &unknown_type;
    if (text_at_is(tokens, at, "__builtin_choose_expr") ||
        text_at_is(tokens, at, "__builtin_expect") ||
        text_at_is(tokens, at, "__builtin_assume_aligned")) {
        int first = text_at_is(tokens, at, "__builtin_choose_expr")
                        ? end_of_item(tokens, open + 1, false) + 1
                        : open + 1;
        return type_of_expression(tokens, first, end_of_item(tokens, first, false) - 1);
    }
    if (text_at_is(tokens, at, "va_arg") || text_at_is(tokens, at, "__builtin_va_arg"))
        return read_type(tokens, end_of_item(tokens, open + 1, false) + 1, close - 1);

    struct meaning meaning = resolve_token(tokens, at, ALL_KINDS, true);
    if (!meaning.found.count && meaning.receiver)
        return meaning.type ? meaning.type : &unknown_type;
    if (!meaning.found.count && meaning.certainty == CERTAIN && file_is_cxx(tokens->file)) {
        const struct type *first =
            open + 1 < close
                ? type_of_expression(tokens, open + 1, end_of_item(tokens, open + 1, true) - 1)
                : &unknown_type;
        return library_function(resolver, token_at(tokens, at).text, explicit, first);
    }
    const struct type *type = &unknown_type;
    for (size_t i = 0; may_add(type, &meaning, i); i++) {
        struct declaration *callee = meaning.found.items[i];
        const struct type *own =
            callee->kind == KIND_MACRO
                ? type_of_expansion(tokens, at, callee, meaning.receiver, close)
            : BIT(callee->kind) & TYPE_KINDS ? type_named_by(tokens, at, meaning, explicit)
            : callee->kind == KIND_FUNCTION
                ? result_of_function(tokens, open, callee, meaning.bindings, explicit)
                : result_of(resolver, declaration_type(resolver, callee,
                                                       callee->is_local ? tokens->bindings
                                                                        : meaning.bindings));
        type = type_of_either(resolver, type, own, meaning.certainty != CERTAIN);
    }
    return type;
}

/* Whether the token at `at` ends something that can be called, rather than a cast or an `if (...)`.
 */
static bool ends_callee(struct tokens *tokens, int at)
{
    enum token_kind kind = kind_at(tokens, at);
    if (kind == TOKEN_GREATER) {
        kind = kind_at(tokens, angle_partner_of(tokens, at) - 1);
        return kind == TOKEN_CAST || (kind == TOKEN_NAME && file_is_cxx(tokens->file));
    }
    if (kind != TOKEN_CLOSE_PAREN)
        return kind == TOKEN_NAME || kind == TOKEN_CLOSE_BRACKET;
    int open = partner_of(tokens, at);
    enum token_kind head = kind_at(tokens, open - 1);
    if (head == TOKEN_IF || head == TOKEN_WHILE || head == TOKEN_FOR || head == TOKEN_SWITCH ||
        token_at(tokens, at + 1).starts_line)
        return false;
    /* In each(x) (x)->y, a macro heads a loop. */
    if (head == TOKEN_NAME)
        return !token_at(tokens, at + 1).is_spaced;
    /* A lone name that the tree does not declare is more likely a type than a function. */
    return !starts_type(tokens, open + 1, at - 1) &&
           (open + 2 < at || resolve_token(tokens, open + 1, ALL_KINDS, true).found.count);
}

static const struct type *type_of_number(struct resolver *resolver, const char *text)
{
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    if (strpbrk(text, is_hex ? ".pP" : ".eE"))
        return type_built_in(resolver, strpbrk(text + strlen(text) - 1, "fF") ? "float" : "double");
    bool is_long = strpbrk(text, "lL");
    return type_built_in(resolver, strcmp(text, "0") == 0 ? "0"
                                   : strpbrk(text, "uU")  ? (is_long ? "unsigned long" : "unsigned")
                                   : is_long              ? "long"
                                                          : "int");
}

/* That of the choices which have members. */
static const struct type *type_of_generic(struct tokens *tokens, int open, int close)
{
    const struct type *type = &unknown_type;
    for (int at = open + 1; at < close && at > open; at = token_past(tokens, at, false)) {
        const struct type *choice =
            kind_at(tokens, at) == TOKEN_COLON
                ? type_of_expression(tokens, at + 1, end_of_item(tokens, at + 1, false) - 1)
                : &unknown_type;
        type =
            may_have_members(choice) ? type_of_either(tokens->resolver, type, choice, true) : type;
    }
    return type;
}

static const struct type *type_of_group(struct tokens *tokens, int close)
{
    int open = partner_of(tokens, close);
    enum token_kind before = kind_at(tokens, open - 1);
    if (open == LOST)
        return &unknown_type;
    if (before == TOKEN_SIZEOF && text_at_is(tokens, open - 1, "_Generic"))
        return type_of_generic(tokens, open, close);
    if (before == TOKEN_SIZEOF || before == TOKEN_TYPE)
        return type_built_in(tokens->resolver, before == TOKEN_TYPE
                                                   ? token_at(tokens, open - 1).text
                                                   : "unsigned long");
    if (!ends_callee(tokens, open - 1))
        return type_of_expression(tokens, open + 1, close - 1);
    if (before == TOKEN_NAME || before == TOKEN_GREATER)
        return type_of_call(tokens, open - 1, open, close);
    return result_of(tokens->resolver, type_ending_at(tokens, open - 1));
}

static const struct type *read_ending_at(struct tokens *tokens, int last)
{
    struct resolver *resolver = tokens->resolver;
    struct piece piece = token_at(tokens, last);
    switch (piece.kind) {
    case TOKEN_NAME:
        return strcmp(piece.text, "NULL") == 0 ? type_built_in(resolver, "nullptr")
                                               : type_of_name(tokens, last);
    case TOKEN_NUMBER:
        return type_of_number(resolver, piece.text);
    case TOKEN_STRING:
        return *piece.text == '"'
                   ? type_pointer_to(
                         resolver, type_with_const(resolver, type_built_in(resolver, "char"), true))
                   : type_built_in(resolver, "char");
    case TOKEN_VALUE:
        return strcmp(piece.text, "this") == 0
                   ? type_pointer_to(resolver, type_of_this(tokens))
                   : type_built_in(resolver, *piece.text == 'n' ? "nullptr" : "bool");
    case TOKEN_STEP:
        return type_ending_at(tokens, last - 1);
    case TOKEN_CLOSE_PAREN:
        return type_of_group(tokens, last);
    case TOKEN_CLOSE_BRACKET: {
        const struct type *array = type_ending_at(tokens, partner_of(tokens, last) - 1);
        return array->form == TYPE_POINTER ? array->target
                                           : method_result(resolver, array, "operator[]");
    }
    case TOKEN_CLOSE_BRACE: {
        int head = partner_of(tokens, last) - 1;
        return kind_at(tokens, head) == TOKEN_CLOSE_PAREN
                   ? read_type(tokens, partner_of(tokens, head) + 1, head - 1)
                   : read_type_name(tokens, head, TYPE_KINDS);
    }
    default:
        return &unknown_type;
    }
}

const struct type *type_ending_at(struct tokens *tokens, int last)
{
    if (!resolver_enter(tokens->resolver))
        return &unknown_type;
    const struct type *type = read_ending_at(tokens, last);
    resolver_leave(tokens->resolver);
    return type;
}

/* Of ({ ...; value; }), whose braces are at `open` and `close`. */
static const struct type *type_of_statements(struct tokens *tokens, int open, int close)
{
    int first = open + 1, last = close - 1;
    while (last > open && kind_at(tokens, last) == TOKEN_SEMICOLON)
        last--;
    for (int at = first; at <= last && at > open; at = token_past(tokens, at, false))
        if (kind_at(tokens, at) == TOKEN_SEMICOLON ||
            (kind_at(tokens, at) == TOKEN_OPEN_BRACE && partner_of(tokens, at) < last))
            first = token_past(tokens, at, false);
    return type_of_expression(tokens, first, last);
}

enum precedence {
    BY_COMMA,
    BY_ASSIGNMENT,
    BY_CONDITION,
    BY_COMPARISON,
    BY_BITS,
    BY_SUM,
    BY_PRODUCT,
    BY_NOTHING
};

static enum precedence precedence_of(struct piece piece)
{
    switch (piece.kind) {
    case TOKEN_COMMA:
        return BY_COMMA;
    case TOKEN_ASSIGN:
    case TOKEN_UPDATE:
        return BY_ASSIGNMENT;
    case TOKEN_QUESTION:
        return BY_CONDITION;
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_LESS:
    case TOKEN_GREATER:
        return BY_COMPARISON;
    case TOKEN_OPERATOR:
        return piece.text[1] == '='        ? BY_COMPARISON
               : strchr("/%", *piece.text) ? BY_PRODUCT
                                           : BY_BITS;
    case TOKEN_AMPERSAND:
        return BY_BITS;
    case TOKEN_SIGN:
        return BY_SUM;
    default:
        return piece.kind == TOKEN_STAR ? BY_PRODUCT : BY_NOTHING;
    }
}

static bool is_cast(struct tokens *tokens, int open, int last)
{
    int close = kind_at(tokens, open) == TOKEN_OPEN_PAREN ? partner_of(tokens, open) : LOST;
    enum token_kind next = kind_at(tokens, close + 1);
    return close != LOST && close < last && next != TOKEN_DOT && next != TOKEN_ARROW &&
           next != TOKEN_OPEN_BRACKET && starts_type(tokens, open + 1, close - 1);
}

/* The operator that binds most loosely, or LOST. */
static int find_operator(struct tokens *tokens, int first, int last, enum precedence *loosest)
{
    int found = LOST;
    bool follows_operand = false, has_templates = file_is_cxx(tokens->file);
    *loosest = BY_NOTHING;
    for (int at = first, next; at <= last && at >= first; at = next) {
        struct piece piece = token_at(tokens, at);
        enum precedence precedence = follows_operand ? precedence_of(piece) : BY_NOTHING;
        bool is_shift = piece.kind == TOKEN_GREATER && kind_at(tokens, at + 1) == TOKEN_GREATER;
        precedence = is_shift && follows_operand ? BY_BITS : precedence;
        if (precedence < *loosest ||
            (precedence == *loosest && (precedence == BY_COMMA || precedence == BY_SUM))) {
            *loosest = precedence;
            found = at;
        }
        next = token_past(tokens, at, has_templates);
        if (next > last + 1)
            next = at + 1;
        bool is_prefix =
            piece.kind == TOKEN_SIZEOF || piece.kind == TOKEN_NEW ||
            (!follows_operand && (piece.kind == TOKEN_STEP || is_cast(tokens, at, last)));
        follows_operand = !is_prefix && precedence_of(piece) == BY_NOTHING &&
                          piece.kind != TOKEN_NOT && piece.kind != TOKEN_TILDE &&
                          piece.kind != TOKEN_COLON;
    }
    return found;
}

/* As a literal is, which yields to the other operand's type. */
static bool is_plain_int(const struct type *type)
{
    return strcmp(type->name, "int") == 0 || strcmp(type->name, "0") == 0 ||
           strcmp(type->name, "nullptr") == 0;
}

static bool is_floating(const struct type *type)
{
    return strcmp(type->name, "double") == 0 || strcmp(type->name, "float") == 0;
}

static const struct type *type_of_binary(struct tokens *tokens, int first, int sign, int last,
                                         enum precedence precedence)
{
    if (precedence == BY_COMMA)
        return type_of_expression(tokens, sign + 1, last);
    if (precedence == BY_COMPARISON)
        return type_built_in(tokens->resolver, "bool");
    int left_first = first, left_last = sign - 1, right = sign + 1;
    if (precedence == BY_CONDITION) {
        int colon = sign + 1;
        for (int open = 1; colon < last && colon > sign; colon = token_past(tokens, colon, false))
            if ((open += (kind_at(tokens, colon) == TOKEN_QUESTION) -
                         (kind_at(tokens, colon) == TOKEN_COLON)) == 0)
                break;
        /* In `a ?: b` the condition is the first value. */
        left_first = colon > sign + 1 ? sign + 1 : first;
        left_last = colon > sign + 1 ? colon - 1 : sign - 1;
        right = colon + 1;
    }
    const struct type *left = type_of_expression(tokens, left_first, left_last);
    if (precedence == BY_CONDITION && may_have_members(left))
        return type_of_either(tokens->resolver, left, type_of_expression(tokens, right, last),
                              true);
    if (left->form == TYPE_EXTERNAL && left->arguments && precedence > BY_CONDITION)
        return &unknown_type;
    if (left->form == TYPE_RECORD && !left->is_enum && precedence > BY_CONDITION) {
        g_autofree char *name = g_strconcat("operator", token_at(tokens, sign).text, NULL);
        return method_result(tokens->resolver, left, name);
    }
    if (precedence == BY_ASSIGNMENT ||
        (may_have_members(left) && !(left->form == TYPE_POINTER && text_at_is(tokens, sign, "-"))))
        return left;
    const struct type *other = type_of_expression(tokens, right, last);
    if (precedence == BY_SUM && left->form == TYPE_POINTER)
        return other->form == TYPE_POINTER ? type_built_in(tokens->resolver, "long") : left;
    bool prefers_other =
        may_have_members(other) || (left->form == TYPE_BUILT_IN && other->form != TYPE_UNKNOWN &&
                                    (is_plain_int(left) || is_floating(other)));
    return prefers_other || (precedence == BY_CONDITION && left->form == TYPE_UNKNOWN) ? other
                                                                                       : left;
}

static const struct type *type_of_new(struct tokens *tokens, int first, int last)
{
    int start =
            kind_at(tokens, first) == TOKEN_OPEN_PAREN ? token_past(tokens, first, false) : first,
        end = start;
    while (end <= last && end >= start && !token_opens(kind_at(tokens, end)))
        end = token_past(tokens, end, true);
    return type_pointer_to(tokens->resolver, read_type(tokens, start, MIN(end - 1, last)));
}

static const struct type *read_expression(struct tokens *tokens, int first, int last)
{
    struct resolver *resolver = tokens->resolver;
    enum token_kind kind = kind_at(tokens, first);
    if (kind == TOKEN_OPEN_BRACE && partner_of(tokens, first) == last)
        return kind_at(tokens, last - 1) == TOKEN_SEMICOLON
                   ? type_of_statements(tokens, first, last)
                   : &unknown_type;
    if (kind == TOKEN_NEW)
        return type_of_new(tokens, first + 1, last);
    if (kind == TOKEN_OPEN_BRACKET) /* a lambda */
        return type_new(
            resolver, (struct type){TYPE_FUNCTION, .target = deduce_result(
                                                       tokens, token_past(tokens, first, false))});
    enum precedence precedence;
    int sign = find_operator(tokens, first, last, &precedence);
    if (precedence != BY_NOTHING)
        return type_of_binary(tokens, first, sign, last, precedence);
    switch (kind) {
    case TOKEN_STAR:
        return type_dereferenced(resolver, type_of_expression(tokens, first + 1, last));
    case TOKEN_AMPERSAND:
        return type_pointer_to(resolver, type_of_expression(tokens, first + 1, last));
    case TOKEN_NOT:
        return type_built_in(resolver, "bool");
    case TOKEN_SIGN:
    case TOKEN_TILDE: {
        const struct type *operand = type_of_expression(tokens, first + 1, last);
        return may_have_members(operand) && !operand->is_enum ? &unknown_type : operand;
    }
    case TOKEN_STEP:
    case TOKEN_ATTRIBUTE: /* __extension__ */
        return type_of_expression(tokens, first + 1, last);
    default:
        return is_cast(tokens, first, last)
                   ? read_type(tokens, first + 1, partner_of(tokens, first) - 1)
                   : type_ending_at(tokens, last);
    }
}

const struct type *type_of_expression(struct tokens *tokens, int first, int last)
{
    if (last < first || first <= LOST + 2 || !resolver_enter(tokens->resolver))
        return &unknown_type;
    const struct type *type = read_expression(tokens, first, last);
    resolver_leave(tokens->resolver);
    return type;
}
