/* Where the value of a name goes next, by the rule in c/flows.c. */
#include "resolve/pointers.h"

#include "resolve/calls/calls.h"
#include "resolve/macros/name_fragments.h"

bool source_has_flows(struct source *source)
{
    return source_snapshot(source) && language_is_c_family(source_language(source));
}

struct symbol pointer_symbol(struct resolver *resolver, struct declaration *pointer)
{
    struct declarations definitions = definitions_of(resolver, pointer);
    pointer = definitions.count ? definitions.items[0] : pointer;
    struct symbol symbol = symbol_of(resolver, pointer);
    if (pointer->is_local)
        symbol.qualified_name = resolver_join(
            resolver, scope_name(resolver, scope_at(resolver, pointer->file, pointer->offset)),
            pointer->name);
    const struct brace *body =
        pointer->kind == KIND_MEMBER && symbol.qualified_name == pointer->name && !pointer->made_by
            ? brace_around(resolver, pointer->file, pointer->offset)
            : NULL;
    struct piece variable = body && body->close != NONE
                                ? token_at(tokens_at(resolver, pointer->file, body->close), 1)
                                : (struct piece){0};
    if (variable.kind == TOKEN_NAME)
        symbol.qualified_name = resolver_join(resolver, variable.text, pointer->name);
    return symbol;
}

void append_flows(struct tokens *tokens, int at, bool is_result, flow_vector *flows)
{
    value_flow_vector steps = {0};
    follow_value(tokens, at, is_result, &steps);
    VECTOR_FOREACH (const struct value_flow, step, &steps) {
        struct symbol to = step->to ? pointer_symbol(tokens->resolver, step->to)
                                    : (struct symbol){step->outside, step->outside, .path = NULL};
        to.argument = step->argument;
        *vector_push(flows) = (struct flow){step->step, to, tokens->offset, step->is_unsure};
    }
    vector_release(&steps);
}

/* The name of an attribute has arguments, and no access. */
static bool is_attribute(struct tokens *tokens, const struct hit *hit)
{
    return !hit->access && kind_at(tokens, 1) == TOKEN_OPEN_PAREN;
}

void resolve_flows(struct source *source, const struct hit *hit, bool is_result, flow_vector *flows)
{
    flows->count = 0;
    if (!source_has_flows(source) || hit->role != ROLE_REF)
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    if (!is_attribute(tokens, hit) &&
        (!tokens->is_directive || source_macro_at(source, hit->offset).name.data))
        append_flows(tokens, 0, is_result, flows);
    question_end(resolver, source, source_late_error(source));
}

bool resolve_is_called(struct source *source, const struct hit *hit, bool is_result)
{
    if (!source_has_flows(source) || hit->role != ROLE_REF)
        return false;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    bool is_called = !is_attribute(tokens, hit) && value_is_called(tokens, 0, is_result);
    question_end(resolver, source, source_late_error(source));
    return is_called;
}

bool resolve_may_be_function(struct source *source, const struct hit *hit, bool or_pointer)
{
    bool is_data =
        hit->binding != NONE || (hit->kind == KIND_MEMBER && source_language(source) == LANGUAGE_C);
    if (!source_has_flows(source) || (is_data && !or_pointer))
        return false;
    if (hit->entity && hit->kind == KIND_FUNCTION)
        return true;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct meaning meaning = meaning_of_hit(resolver, hit);
    bool may_be = !meaning.found.count && meaning.certainty == CERTAIN && !is_data;
    FOREACH_DECLARATION (each, meaning.found)
        may_be |= each->kind == KIND_FUNCTION ||
                  (or_pointer && declaration_may_hold_function(resolver, each));
    question_end(resolver, source, source_late_error(source));
    return may_be;
}

/* Whether some name between the parenthesis at `open` and its partner is a part of `name`. */
static bool is_given_part(struct tokens *tokens, int open, const char *name)
{
    for (int at = open + 1, close = partner_of(tokens, open); at < close; at++)
        if (kind_at(tokens, at) == TOKEN_NAME && strstr(name, token_at(tokens, at).text))
            return true;
    return false;
}

/* Adds the flows of `name` wherever the use of a macro at `at` makes it. */
static void add_pasted(struct tokens *tokens, int at, const char *name, flow_vector *flows)
{
    if (kind_at(tokens, at) != TOKEN_NAME || kind_at(tokens, at + 1) != TOKEN_OPEN_PAREN ||
        !is_given_part(tokens, at + 1, name) || !resolver_enter(tokens->resolver))
        return;
    struct declarations macros = macros_named(tokens, at);
    for (size_t i = 0; i < MIN(macros.count, MACRO_VARIANTS_TRIED); i++) {
        struct tokens *expansion = expand_macro(tokens, at, macros.items[i], &(int){0});
        for (int each = 0; expansion && each < (int)expansion->after.count; each++) {
            if (token_at(expansion, each).text != name)
                add_pasted(expansion, each, name, flows);
            else if (kind_declared_at(expansion, each, KIND_VARIABLE) != KIND_FUNCTION)
                append_flows(expansion, each, false, flows);
        }
    }
    resolver_leave(tokens->resolver);
}

void resolve_pasted_flows(struct source *source, const struct hit *function, flow_vector *flows)
{
    flows->count = 0;
    if (!source_has_flows(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    const char *name = resolver_intern(resolver, function->name);
    g_autoptr(fragment_vector) fragments = fragments_of(name);
    VECTOR_FOREACH (const struct fragment, fragment, fragments) {
        const char *part = resolver_intern(resolver, slice_of(fragment->text));
        const struct file_name *known =
            part == name ? NULL : file_name(resolver, resolver->origin, part);
        for (size_t i = 0; known && i < known->count; i++) {
            if (!known->hits[i].feeds_macro || known->hits[i].binding != NONE ||
                source_macro_at(source, known->hits[i].offset).name.data)
                continue;
            resolver_restart(resolver);
            struct tokens *tokens = tokens_at(resolver, resolver->origin, known->hits[i].offset);
            add_pasted(tokens, enclosing_bracket(tokens, 0, &(unsigned){0}) - 1, name, flows);
        }
    }
    question_end(resolver, source, source_late_error(source));
}

struct symbol resolve_parameter(struct source *source, const struct hit *function, unsigned number)
{
    if (!source_has_flows(source))
        return (struct symbol){0};
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct declarations own = meaning_of_hit(resolver, function).found;
    struct declaration *parameter =
        own.count ? parameter_at(resolver, own.items[0], number - 1) : NULL;
    struct symbol symbol = parameter ? pointer_symbol(resolver, parameter) : (struct symbol){0};
    question_end(resolver, source, source_late_error(source));
    return symbol;
}

void resolve_pointers(struct source *source, const struct hit *hit, symbol_vector *pointers,
                      bool *is_unsure)
{
    pointers->count = 0;
    *is_unsure = false;
    if (!source_has_flows(source))
        return;
    struct resolver *resolver = question_begin(source_snapshot(source), source);
    struct tokens *tokens = tokens_at(resolver, resolver->origin, hit->offset);
    struct declarations found = {0};
    /* A macro's parameter may be anything. */
    if (hit->role != ROLE_REF && !tokens->is_directive)
        found = meaning_of_hit(resolver, hit).found;
    else if (hit->role == ROLE_REF && !is_member_initialiser(tokens, 0) &&
             !(tokens->is_directive && hit->binding != NONE))
        found = pointers_named(tokens, 0, is_unsure);
    FOREACH_DECLARATION (each, found) {
        struct symbol symbol = pointer_symbol(resolver, each);
        bool is_left_out = !declaration_may_hold_function(resolver, each);
        VECTOR_FOREACH (const struct symbol, earlier, pointers)
            is_left_out |= earlier->id == symbol.id;
        if (!is_left_out)
            *vector_push(pointers) = symbol;
    }
    question_end(resolver, source, source_late_error(source));
}
