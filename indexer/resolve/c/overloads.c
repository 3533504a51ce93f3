/* Which overload a call means: by the number of its arguments, and then by their types. */
#include "resolve/c/rules.h"

enum { ARGUMENTS_MAX = 16, BASES_DEPTH_MAX = 8 };

/* How well an argument fits a parameter. */
enum fit {
    FITS_NOT,
    FITS_BY_CONVERSION,
    FITS_PERHAPS,
    FITS_NEARLY,
    FITS_BUT_FOR_CONST,
    FITS_EXACTLY_SO
};

int parameters_of(struct tokens *tokens, int name)
{
    int at = name + (kind_at(tokens, name) == TOKEN_TILDE);
    if (kind_at(tokens, at) == TOKEN_OPERATOR_KEYWORD) {
        at += kind_at(tokens, at + 1) == TOKEN_OPEN_PAREN ? 3 : 2;
        while (kind_at(tokens, at) != TOKEN_OPEN_PAREN && kind_at(tokens, at) != TOKEN_END &&
               at - name < ARGUMENTS_MAX)
            at++;
    } else {
        at = token_past(tokens, at, true);
    }
    at += kind_at(tokens, at) == TOKEN_CLOSE_PAREN;
    return kind_at(tokens, at) == TOKEN_OPEN_PAREN ? at : LOST;
}

/* One parameter, as indexes of tokens. */
struct parameter {
    int first, end; /* without its default */
    int name;       /* LOST if it has none */
    int next;       /* the comma or parenthesis after it */
};

static struct parameter read_parameter(struct tokens *tokens, int first)
{
    struct parameter parameter = {first, first, LOST, end_of_item(tokens, first, true)};
    for (int at = first; at < parameter.next && at >= first && kind_at(tokens, at) != TOKEN_ASSIGN;
         parameter.end = at = token_past(tokens, at, true)) {
        /* The name of a pointer to a function is in parentheses. */
        int inner =
            kind_at(tokens, at) == TOKEN_OPEN_PAREN && token_is_pointer(kind_at(tokens, at + 1))
                ? at + 2
                : at;
        struct piece piece = token_at(tokens, inner);
        const struct hit *hit =
            piece.kind == TOKEN_NAME && !tokens->macro
                ? file_hit_at(tokens->resolver, piece.file, piece.text, piece.offset)
                : NULL;
        if (hit && hit->role != ROLE_REF)
            parameter.name = inner;
    }
    return parameter;
}

struct declaration *parameter_at(struct resolver *resolver, struct declaration *function,
                                 unsigned index)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, function, &name);
    int at =
        tokens && !tokens->macro && !function->is_inferred ? parameters_of(tokens, name) : LOST;
    for (; index && at != LOST; index--) {
        at = end_of_item(tokens, at + 1, true);
        at = kind_at(tokens, at) == TOKEN_COMMA ? at : LOST;
    }
    for (int end = at == LOST ? LOST : end_of_item(tokens, at + 1, true); ++at < end;) {
        struct piece piece = token_at(tokens, at);
        const struct hit *hit = piece.kind == TOKEN_NAME
                                    ? file_hit_at(resolver, piece.file, piece.text, piece.offset)
                                    : NULL;
        if (hit && hit->kind == KIND_ARGUMENT && hit->binding != NONE)
            return declaration_at(resolver, piece.file, piece.text, hit->binding);
    }
    return NULL;
}

const struct type *parameter_type(struct resolver *resolver, struct declaration *function,
                                  unsigned index)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, function, &name);
    int open = tokens ? parameters_of(tokens, name) : LOST;
    if (open == LOST)
        return &unknown_type;
    struct parameter parameter = read_parameter(tokens, open + 1);
    while (index--)
        parameter = read_parameter(tokens, parameter.next + 1);
    return parameter.name == LOST ? read_type(tokens, parameter.first, parameter.end - 1)
                                  : read_declared_type(tokens, parameter.name, KIND_ARGUMENT);
}

bool parameters_may_agree(struct resolver *resolver, struct declaration *a, struct declaration *b)
{
    for (unsigned i = 0; i < MIN(declaration_signature(resolver, a)->count, ARGUMENTS_MAX); i++) {
        const struct type *left = parameter_type(resolver, a, i),
                          *right = parameter_type(resolver, b, i);
        for (; left->form == TYPE_POINTER && right->form == TYPE_POINTER; right = right->target)
            left = left->target;
        bool are_known = (BIT(left->form) | BIT(right->form)) ==
                         ((BIT(left->form) | BIT(right->form)) &
                          (BIT(TYPE_POINTER) | BIT(TYPE_RECORD) | BIT(TYPE_BUILT_IN)));
        if (are_known && (left->form != right->form || strcmp(left->name, right->name) != 0))
            return false;
    }
    return true;
}

/* Leaves out what a declaration and its definition may write differently. */
static void append_parameter(struct tokens *tokens, struct parameter parameter, GString *text)
{
    bool is_indirect = false;
    for (int at = parameter.first; at < parameter.end; at++)
        is_indirect |= token_is_pointer(kind_at(tokens, at));
    for (int at = parameter.first; at < parameter.end; at++) {
        enum token_kind kind = kind_at(tokens, at);
        if (at != parameter.name && kind != TOKEN_SCOPE && kind_at(tokens, at + 1) != TOKEN_SCOPE &&
            !token_is_tag(kind) && kind != TOKEN_TYPENAME &&
            (kind != TOKEN_QUALIFIER ||
             (is_indirect && at + 1 != parameter.name && at + 1 != parameter.end)))
            g_string_append(text, token_at(tokens, at).text);
    }
    g_string_append_c(text, ',');
}

const struct signature *declaration_signature(struct resolver *resolver,
                                              struct declaration *function)
{
    if (function->signature)
        return function->signature;
    struct signature *signature = arena_alloc(&resolver->arena, sizeof *signature);
    function->signature = signature;
    int name;
    struct tokens *tokens =
        function->kind == KIND_FUNCTION && (!function->is_inferred || function->made_by)
            ? declaration_tokens(resolver, function, &name)
            : NULL;
    int open = tokens ? parameters_of(tokens, name) : LOST,
        close = open == LOST ? LOST : partner_of(tokens, open);
    g_autoptr(GString) text = g_string_new(NULL);
    signature->is_known = close != LOST;
    for (int first = open + 1; tokens && first < close && first > open &&
                               !(text_at_is(tokens, first, "void") && first + 1 == close);) {
        struct parameter parameter = read_parameter(tokens, first);
        bool is_pack = false;
        for (int at = first; at < parameter.end; at = MAX(at + 1, token_past(tokens, at, true)))
            is_pack |= kind_at(tokens, at) == TOKEN_ELLIPSIS;
        signature->is_variadic |= is_pack;
        signature->count += !is_pack;
        signature->required += !is_pack && parameter.end == parameter.next;
        append_parameter(tokens, parameter, text);
        first = parameter.next + 1;
    }
    signature->is_const = signature->is_known && text_at_is(tokens, close + 1, "const");
    signature->text = resolver_intern(
        resolver, slice_of_string(g_string_append(text, signature->is_const ? "const" : "")));
    return signature;
}

/* The types of the first parameters of a function; gives their number. */
static unsigned parameter_types(struct resolver *resolver, struct declaration *function,
                                const struct template_binding *bindings,
                                const struct type *types[ARGUMENTS_MAX],
                                enum token_kind references[ARGUMENTS_MAX])
{
    int name;
    unsigned count = 0,
             wanted = MIN(declaration_signature(resolver, function)->count, ARGUMENTS_MAX);
    struct tokens *tokens = wanted ? declaration_tokens(resolver, function, &name) : NULL;
    if (!tokens)
        return 0;
    const struct template_binding *outer = tokens->bindings;
    for (int first = parameters_of(tokens, name) + 1; count < wanted; count++) {
        struct parameter parameter = read_parameter(tokens, first);
        int last = (parameter.name == LOST ? parameter.end : parameter.name) - 1;
        tokens->bindings = bindings;
        types[count] = parameter.name == LOST
                           ? read_type(tokens, first, last)
                           : read_declared_type(tokens, parameter.name, KIND_ARGUMENT);
        tokens->bindings = outer;
        references[count] = kind_at(tokens, last);
        first = parameter.next + 1;
    }
    return count;
}

static bool is_derived(struct resolver *resolver, const struct type *type, const struct type *base,
                       unsigned depth)
{
    if (type->form == TYPE_EXTERNAL && library_derives(type, base))
        return true;
    if (type->name == base->name)
        return true;
    struct scope *body = depth < BASES_DEPTH_MAX ? record_body(resolver, type) : NULL;
    for (const struct type *const *each = body ? record_bases(resolver, body, NULL) : NULL;
         each && *each; each++)
        if (is_derived(resolver, *each, base, depth + 1))
            return true;
    return false;
}

static bool is_vague(const struct type *type)
{
    return type->form == TYPE_UNKNOWN || type->form == TYPE_PARAMETER;
}

static bool is_named(const struct type *type, const char *name)
{
    return strcmp(type->name, name) == 0;
}

/* Whether a class has a constructor that can be given the argument alone. */
static bool converts_to(struct resolver *resolver, const struct type *argument,
                        const struct type *class);

static enum fit fit_of_numbers(const struct type *argument, const struct type *parameter)
{
    if (argument->name == parameter->name ||
        (is_named(argument, "0") && is_named(parameter, "int")))
        return FITS_EXACTLY_SO;
    bool is_promoted = is_named(parameter, "int")
                           ? strstr(argument->name, "char") || strstr(argument->name, "short") ||
                                 is_named(argument, "bool") || argument->is_enum
                           : is_named(parameter, "double") && is_named(argument, "float");
    return is_promoted ? FITS_NEARLY : FITS_PERHAPS;
}

static enum fit fit_of(struct resolver *resolver, const struct type *argument,
                       const struct type *parameter, bool may_convert)
{
    if (is_vague(argument) || is_vague(parameter))
        return parameter->form == TYPE_PARAMETER && !is_vague(argument) ? FITS_BUT_FOR_CONST
                                                                        : FITS_PERHAPS;
    bool is_null = argument->form == TYPE_BUILT_IN &&
                   (is_named(argument, "0") || is_named(argument, "nullptr"));
    switch (parameter->form) {
    case TYPE_BUILT_IN:
        if (argument->form == TYPE_POINTER || is_named(argument, "nullptr"))
            return is_named(parameter, "bool")                 ? FITS_PERHAPS
                   : is_named(parameter, "nullptr") && is_null ? FITS_EXACTLY_SO
                                                               : FITS_NOT;
        return argument->form == TYPE_BUILT_IN || argument->is_enum
                   ? fit_of_numbers(argument, parameter)
               : argument->form == TYPE_EXTERNAL && !argument->owner ? FITS_PERHAPS
                                                                     : FITS_NOT;
    case TYPE_POINTER:
        if (argument->form != TYPE_POINTER)
            return is_null || argument->form == TYPE_FUNCTION || argument->is_guessed ||
                           (argument->form == TYPE_EXTERNAL && !argument->owner)
                       ? FITS_PERHAPS
                       : FITS_NOT;
        if (argument->target->is_const && !parameter->target->is_const &&
            parameter->target->form != TYPE_UNKNOWN && parameter->target->form != TYPE_PARAMETER)
            return FITS_NOT;
        if (parameter->target->form == TYPE_PARAMETER && !is_vague(argument->target))
            return argument->target->is_const == parameter->target->is_const ? FITS_BUT_FOR_CONST
                                                                             : FITS_NEARLY;
        if (is_named(parameter->target, "void") || is_vague(argument->target) ||
            is_vague(parameter->target))
            return FITS_PERHAPS;
        if (argument->target->form == TYPE_BUILT_IN && parameter->target->form == TYPE_BUILT_IN &&
            argument->target->name != parameter->target->name)
            return FITS_NOT;
        enum fit of_targets = fit_of(resolver, argument->target, parameter->target, false);
        return MIN(of_targets, argument->target->is_const == parameter->target->is_const
                                   ? FITS_EXACTLY_SO
                                   : FITS_BUT_FOR_CONST);
    case TYPE_RECORD:
    case TYPE_EXTERNAL:
        if (argument->name == parameter->name && argument->form == parameter->form) {
            bool has_arguments = argument->arguments && parameter->arguments &&
                                 *argument->arguments && *parameter->arguments;
            enum fit inner =
                has_arguments ? fit_of(resolver, *argument->arguments, *parameter->arguments, false)
                              : FITS_EXACTLY_SO;
            return inner == FITS_NOT             ? FITS_NOT
                   : inner >= FITS_BUT_FOR_CONST ? FITS_EXACTLY_SO
                                                 : FITS_NEARLY;
        }
        if ((argument->form == TYPE_RECORD || argument->name != parameter->name) &&
            is_derived(resolver, argument, parameter, 0))
            return FITS_NEARLY;
        if (parameter->form == TYPE_EXTERNAL && !parameter->owner && !parameter->arguments &&
            !is_named(parameter, "string"))
            return is_named(parameter, "va_list") ? FITS_NOT : FITS_PERHAPS;
        if (!may_convert || parameter->is_enum)
            return FITS_NOT;
        if (parameter->form == TYPE_EXTERNAL)
            return g_str_has_prefix(parameter->name, "string") &&
                           (argument->form == TYPE_BUILT_IN ||
                            (argument->form == TYPE_POINTER && !is_named(argument->target, "char")))
                       ? FITS_NOT
                       : FITS_BY_CONVERSION;
        return converts_to(resolver, argument, parameter) ? FITS_BY_CONVERSION : FITS_NOT;
    default:
        return FITS_PERHAPS;
    }
}

static bool converts_to(struct resolver *resolver, const struct type *argument,
                        const struct type *class)
{
    struct scope *body = record_body(resolver, class);
    if (!body || body->expansion)
        return true;
    struct declarations named = file_name(resolver, body->file, body->name)->declarations;
    FOREACH_DECLARATION (each, named) {
        const struct type *types[ARGUMENTS_MAX];
        enum token_kind references[ARGUMENTS_MAX];
        if (each->scope == body && declaration_is_constructor(each) &&
            declaration_signature(resolver, each)->required <= 1 &&
            parameter_types(resolver, each, NULL, types, references) &&
            fit_of(resolver, argument, types[0], false) != FITS_NOT)
            return true;
    }
    return false;
}

struct call_arguments {
    const struct type *types[ARGUMENTS_MAX];
    bool is_temporary[ARGUMENTS_MAX];
    unsigned count;
    bool has_pack;
};

static struct call_arguments read_call(struct tokens *tokens, int open, bool wants_types)
{
    struct call_arguments call = {0};
    for (int first = open + 1, close = partner_of(tokens, open), end; first < close && first > open;
         first = end + 1, call.count++) {
        end = end_of_item(tokens, first, true);
        call.has_pack |= kind_at(tokens, end - 1) == TOKEN_ELLIPSIS;
        if (!wants_types || call.count >= ARGUMENTS_MAX)
            continue;
        call.types[call.count] = type_of_expression(tokens, first, end - 1);
        call.is_temporary[call.count] = kind_at(tokens, end - 1) != TOKEN_NAME &&
                                        kind_at(tokens, end - 1) != TOKEN_CLOSE_BRACKET &&
                                        kind_at(tokens, first) != TOKEN_STAR;
    }
    return call;
}

/* Higher is better; negative if some argument cannot be passed. Sets `*is_sure` to false if a type
 * was not known. */
static int score_of(struct resolver *resolver, const struct call_arguments *call,
                    struct declaration *function, const struct template_binding *bindings)
{
    const struct type *types[ARGUMENTS_MAX];
    enum token_kind references[ARGUMENTS_MAX];
    unsigned count = parameter_types(resolver, function, bindings, types, references);
    int score = 0;
    for (unsigned i = 0; i < MIN(call->count, ARGUMENTS_MAX); i++) {
        const struct type *argument = call->types[i];
        enum fit fit = i < count ? fit_of(resolver, argument, types[i], true) : FITS_BY_CONVERSION;
        bool needs_variable = i < count && references[i] == TOKEN_AMPERSAND &&
                              !types[i]->is_const && !is_vague(types[i]);
        bool needs_temporary = i < count && references[i] == TOKEN_AND && !is_vague(types[i]);
        if (fit == FITS_NOT ||
            (needs_variable && (argument->is_const || fit == FITS_BY_CONVERSION)) ||
            (needs_temporary && !call->is_temporary[i] && fit > FITS_PERHAPS))
            return -1;
        score += 2 * (int)fit + (fit > FITS_PERHAPS && (needs_temporary || needs_variable));
    }
    return score;
}

static bool has_overloads(struct resolver *resolver, struct declarations list)
{
    FOREACH_DECLARATION (each, list)
        if (each->kind == KIND_FUNCTION && list.items[0]->kind == KIND_FUNCTION &&
            declaration_signature(resolver, each)->text !=
                declaration_signature(resolver, list.items[0])->text)
            return true;
    return false;
}

void choose_by_const(struct resolver *resolver, struct meaning *meaning)
{
    const struct type *receiver = meaning->receiver;
    if (meaning->found.count > 1 && receiver && receiver->form != TYPE_UNKNOWN)
        PREFER_DECLARATIONS(resolver, each, meaning->found,
                            declaration_signature(resolver, each)->is_const == receiver->is_const);
}

static bool takes(struct resolver *resolver, struct declarations all, struct declaration *function,
                  const struct call_arguments *call)
{
    const struct signature *signature = declaration_signature(resolver, function);
    unsigned required = signature->required;
    /* Only one of a function's declarations gives its defaults. */
    FOREACH_DECLARATION (other, all)
        if (declaration_signature(resolver, other)->text == signature->text)
            required = MIN(required, other->signature->required);
    return !signature->is_known || call->has_pack ||
           (call->count >= required && (call->count <= signature->count || signature->is_variadic));
}

void choose_overload(struct tokens *tokens, int open, struct meaning *meaning)
{
    enum { OVERLOADS_MAX = 64 };
    struct resolver *resolver = tokens->resolver;
    struct declarations all = meaning->found;
    if (all.count < 2 || all.count > OVERLOADS_MAX || !has_overloads(resolver, all))
        return;
    if (open != LOST) {
        struct call_arguments call = read_call(tokens, open, false);
        PREFER_DECLARATIONS(resolver, each, meaning->found, takes(resolver, all, each, &call));
    }
    struct declarations viable = meaning->found;
    if (open != LOST && has_overloads(resolver, viable)) {
        struct call_arguments call = read_call(tokens, open, true);
        int scores[OVERLOADS_MAX], best = -1;
        for (size_t i = 0; i < viable.count; i++) {
            scores[i] = score_of(resolver, &call, viable.items[i], meaning->bindings);
            best = MAX(best, scores[i]);
        }
        size_t next = 0;
        KEEP_DECLARATIONS(resolver, each, meaning->found, scores[next++] == best);
    }
    if (has_overloads(resolver, meaning->found)) {
        meaning->receiver = implicit_receiver(tokens, meaning);
        choose_by_const(resolver, meaning);
    }
    /* A function that is no template is preferred to one that is. */
    if (open != LOST && has_overloads(resolver, meaning->found) &&
        meaning->found.count < viable.count)
        PREFER_DECLARATIONS(resolver, each, meaning->found,
                            !declaration_says(resolver, each, TOKEN_TEMPLATE));
    if (has_overloads(resolver, meaning->found) && meaning->certainty == CERTAIN) {
        meaning->certainty = LIKELY;
        meaning->possible = viable;
    }
}

static const struct template_binding *deduce(struct resolver *resolver,
                                             const struct type *parameter,
                                             const struct type *argument,
                                             const struct template_binding *bindings)
{
    if (parameter->form == TYPE_PARAMETER && !is_vague(argument))
        return binding_new(resolver, (struct template_binding){parameter->file, parameter->offset,
                                                               argument, bindings});
    if (parameter->form == TYPE_POINTER && argument->form == TYPE_POINTER)
        return deduce(resolver, parameter->target, argument->target, bindings);
    for (size_t i = 0;
         parameter->arguments && argument->arguments && parameter->name == argument->name &&
         parameter->arguments[i] && argument->arguments[i];
         i++)
        bindings = deduce(resolver, parameter->arguments[i], argument->arguments[i], bindings);
    return bindings;
}

const struct template_binding *deduce_arguments(struct tokens *tokens, int open,
                                                struct declaration *function,
                                                const struct template_binding *bindings)
{
    const struct type *types[ARGUMENTS_MAX];
    enum token_kind references[ARGUMENTS_MAX];
    unsigned count = parameter_types(tokens->resolver, function, bindings, types, references);
    struct call_arguments call = read_call(tokens, open, count > 0);
    for (unsigned i = 0; i < MIN(count, call.count); i++)
        bindings = deduce(tokens->resolver, types[i], call.types[i], bindings);
    return bindings;
}
