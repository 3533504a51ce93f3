/* The type of what is declared. A declarator is read from its name outwards. */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"

enum { DERIVATIONS_MAX = 16 };

/* What a declarator makes of the type that its specifiers give: innermost first. */
struct declarator {
    enum type_form derivations[DERIVATIONS_MAX];
    unsigned count;
    int before, after; /* the tokens around it */
    bool is_inexact;
};

static void derive(struct declarator *declarator, enum type_form form)
{
    if (declarator->count < DERIVATIONS_MAX)
        declarator->derivations[declarator->count++] = form;
}

/* Passes the pointers that end at `declarator->before`, with any qualifiers and macros among them.
 */
static void read_pointers(struct tokens *tokens, int first, struct declarator *declarator)
{
    for (int at = declarator->before; at >= first; at--) {
        enum token_kind kind = kind_at(tokens, at);
        if (kind == TOKEN_CLOSE_PAREN &&
            kind_at(tokens, partner_of(tokens, at) - 1) == TOKEN_ATTRIBUTE)
            at = partner_of(tokens, at) - 1;
        else if (kind == TOKEN_STAR)
            derive(declarator, TYPE_POINTER);
        else if (kind != TOKEN_QUALIFIER && kind != TOKEN_NAME && !token_is_pointer(kind))
            return;
        if (token_is_pointer(kind)) {
            declarator->before = at - 1;
            declarator->is_inexact |=
                kind != TOKEN_STAR || kind_at(tokens, at + 1) == TOKEN_QUALIFIER;
        }
    }
}

static struct declarator read_declarator(struct tokens *tokens, int first, int before, int after,
                                         bool may_be_function)
{
    struct declarator declarator = {.before = before, .after = after};
    for (;; may_be_function = true) {
        for (enum token_kind kind;
             (kind = kind_at(tokens, declarator.after)) == TOKEN_OPEN_BRACKET ||
             (kind == TOKEN_OPEN_PAREN && may_be_function);) {
            derive(&declarator, kind == TOKEN_OPEN_PAREN ? TYPE_FUNCTION : TYPE_POINTER);
            declarator.is_inexact |= kind == TOKEN_OPEN_BRACKET;
            declarator.after = token_past(tokens, declarator.after, false);
        }
        read_pointers(tokens, first, &declarator);
        /* A calling convention's macro may stand in (WINAPI *name). */
        int open = declarator.before - (declarator.before != before &&
                                        kind_at(tokens, declarator.before) == TOKEN_NAME &&
                                        kind_at(tokens, declarator.after + 1) == TOKEN_OPEN_PAREN);
        if (open < first || kind_at(tokens, open) != TOKEN_OPEN_PAREN ||
            kind_at(tokens, declarator.after) != TOKEN_CLOSE_PAREN)
            return declarator;
        declarator.before = open - 1;
        declarator.after++;
    }
}

static const struct type *apply(struct resolver *resolver, const struct declarator *declarator,
                                const struct type *type)
{
    for (unsigned i = declarator->count; i-- > 0;)
        type = type_new(resolver, (struct type){declarator->derivations[i], .target = type});
    return declarator->is_inexact ? type_made_inexact(resolver, type) : type;
}

const struct type *read_type(struct tokens *tokens, int first, int last)
{
    if (last < first || !resolver_enter(tokens->resolver))
        return &unknown_type;
    struct declarator declarator = {.before = last};
    while (kind_at(tokens, declarator.before) == TOKEN_CLOSE_BRACKET && declarator.before > first) {
        derive(&declarator, TYPE_POINTER);
        declarator.is_inexact = true;
        declarator.before = partner_of(tokens, declarator.before) - 1;
    }
    /* R(A, B) and R (*)(A, B), but not typeof(x) or a macro's use */
    int open = kind_at(tokens, declarator.before) == TOKEN_CLOSE_PAREN
                   ? partner_of(tokens, declarator.before)
                   : LOST;
    enum token_kind head = kind_at(tokens, open - 1);
    if (open > first && head != TOKEN_TYPEOF && head != TOKEN_ATTRIBUTE &&
        !(head == TOKEN_NAME && macros_named(tokens, open - 1).count)) {
        derive(&declarator, TYPE_FUNCTION);
        declarator.before = head == TOKEN_CLOSE_PAREN ? partner_of(tokens, open - 1) - 1 : open - 1;
    }
    read_pointers(tokens, first, &declarator);
    const struct type *type = read_specifiers(tokens, first, declarator.before);
    resolver_leave(tokens->resolver);
    return type ? apply(tokens->resolver, &declarator, type) : &unknown_type;
}

bool starts_type(struct tokens *tokens, int first, int last)
{
    enum token_kind kind = kind_at(tokens, first);
    if (kind == TOKEN_TYPE || kind == TOKEN_QUALIFIER || kind == TOKEN_TYPEOF ||
        kind == TOKEN_TYPENAME || token_is_tag(kind))
        return true;
    if (kind != TOKEN_NAME && kind != TOKEN_SCOPE)
        return false;
    if (token_is_pointer(kind_at(tokens, last)) || kind_at(tokens, last) == TOKEN_GREATER)
        return true;
    if (kind_at(tokens, last) == TOKEN_CLOSE_BRACKET &&
        kind_at(tokens, last - 1) == TOKEN_OPEN_BRACKET)
        return true;
    if (kind_at(tokens, first + 1) == TOKEN_NAME || token_is_tag(kind_at(tokens, first + 1)) ||
        kind_at(tokens, first + 1) == TOKEN_TYPE)
        return true;
    if (kind_at(tokens, last) != TOKEN_NAME || qualified_name_start(tokens, last) != first)
        return false;
    struct meaning meaning = resolve_token(tokens, last, ALL_KINDS, true);
    if (!meaning.found.count)
        return meaning.certainty == CERTAIN && g_str_has_suffix(token_at(tokens, last).text, "_t");
    return (BIT(meaning.found.items[0]->kind) & TYPE_KINDS) ||
           (meaning.found.items[0]->kind == KIND_MACRO &&
            type_named_by(tokens, last, meaning, NULL)->form == TYPE_BUILT_IN);
}

/* In `struct a *x, y;` the specifiers of y end before the first declarator. */
static int specifiers_before_comma(struct tokens **tokens, int comma)
{
    int start = declaration_start(*tokens, comma), name = LOST;
    for (int at = start; at <= comma && at >= start;
         at = token_past(*tokens, at, file_is_cxx((*tokens)->file))) {
        enum token_kind kind = kind_at(*tokens, at);
        if (kind == TOKEN_OPEN_PAREN && token_is_pointer(kind_at(*tokens, at + 1)) &&
            kind_at(*tokens, at - 1) != TOKEN_TYPEOF) {
            name = at;
            break;
        }
        if (kind == TOKEN_COMMA || kind == TOKEN_ASSIGN || kind == TOKEN_OPEN_BRACKET ||
            (kind == TOKEN_COLON && kind_at(*tokens, at + 1) == TOKEN_NUMBER) ||
            kind == TOKEN_OPEN_BRACE)
            break;
        name = kind == TOKEN_NAME ? at : name;
    }
    struct declarator first = {.before = name - 1};
    read_pointers(*tokens, LOST, &first);
    return first.before;
}

/* The type of the initialiser of `auto name`, or of the elements of its range. */
static const struct type *deduce_variable(struct tokens *tokens, int after)
{
    enum token_kind kind = kind_at(tokens, after);
    if (kind != TOKEN_ASSIGN && kind != TOKEN_COLON && kind != TOKEN_OPEN_PAREN &&
        kind != TOKEN_OPEN_BRACE)
        return &unknown_type;
    const struct type *type =
        type_of_expression(tokens, after + 1, end_of_item(tokens, after + 1, true) - 1);
    return kind == TOKEN_COLON ? type_of_elements(tokens->resolver, type) : type;
}

/* The result of `auto f(...)`: what follows its arrow, or what its first `return` gives. */
const struct type *deduce_result(struct tokens *tokens, int at)
{
    for (; kind_at(tokens, at) != TOKEN_OPEN_BRACE; at = token_past(tokens, at, false)) {
        if (kind_at(tokens, at) == TOKEN_SEMICOLON || kind_at(tokens, at) == TOKEN_END)
            return &unknown_type;
        if (kind_at(tokens, at) != TOKEN_ARROW)
            continue;
        int end = at + 1;
        while (!strchr("{;=", *token_at(tokens, end).text) &&
               !text_at_is(tokens, end, "override") && !text_at_is(tokens, end, "final"))
            end = token_past(tokens, end, true);
        return read_type(tokens, at + 1, end - 1);
    }
    for (int end = partner_of(tokens, at); at < end; at++)
        if (text_at_is(tokens, at, "return"))
            return type_of_expression(tokens, at + 1, end_of_item(tokens, at + 1, true) - 1);
    return &unknown_type;
}

/* `auto [key, value] = pair;` */
static const struct type *deduce_binding(struct tokens *tokens, int open, unsigned index)
{
    const struct type *whole = deduce_variable(tokens, partner_of(tokens, open) + 1);
    if (whole->form == TYPE_POINTER)
        return whole->target;
    if (whole->form == TYPE_EXTERNAL)
        return library_part(tokens->resolver, whole, index);
    struct scope *body = record_body(tokens->resolver, whole);
    struct declarations members =
        body ? record_members(tokens->resolver, body) : (struct declarations){0};
    KEEP_DECLARATIONS(tokens->resolver, each, members,
                      each->kind == KIND_MEMBER &&
                          !declaration_says(tokens->resolver, each, TOKEN_STATIC));
    if (!body || index >= members.count)
        return &unknown_type;
    for (unsigned i = 0; i <= index && !body->expansion; i++)
        if (!source_is_unconditional(file_source(tokens->resolver, body->file),
                                     members.items[i]->offset, body->name_offset))
            return &unknown_type;
    struct meaning member =
        lookup_member(tokens->resolver, whole, members.items[index]->name, BIT(KIND_MEMBER), false);
    return declaration_type(tokens->resolver, members.items[index], member.bindings);
}

const struct type *read_declared_type(struct tokens *tokens, int name, enum kind kind)
{
    struct resolver *resolver = tokens->resolver;
    if (kind_at(tokens, name - 1) == TOKEN_USING && kind_at(tokens, name + 1) == TOKEN_ASSIGN)
        return read_type(tokens, name + 2, end_of_item(tokens, name + 2, true) - 1);
    unsigned commas = 0;
    int around = kind == KIND_LOCAL && file_is_cxx(tokens->file) &&
                         strchr(",]=", *token_at(tokens, name + 1).text)
                     ? enclosing_bracket(tokens, name, &commas)
                     : LOST;
    if (kind_at(tokens, around) == TOKEN_OPEN_BRACKET)
        return kind_at(tokens, name + 1) == TOKEN_ASSIGN ? deduce_variable(tokens, name + 1)
                                                         : deduce_binding(tokens, around, commas);

    int after =
        kind_at(tokens, name) == TOKEN_OPERATOR_KEYWORD ? parameters_of(tokens, name) : name + 1;
    struct declarator declarator =
        read_declarator(tokens, LOST, qualified_name_start(tokens, name) - 1, after,
                        kind == KIND_FUNCTION || kind == KIND_TYPEDEF || kind == KIND_ARGUMENT);
    int last = declarator.before;
    if (kind_at(tokens, last) == TOKEN_COMMA && kind != KIND_ARGUMENT)
        last = specifiers_before_comma(&tokens, last);
    const struct type *type = read_specifiers(tokens, LOST, last);
    if (type)
        return apply(resolver, &declarator, type);
    if (kind == KIND_FUNCTION)
        return type_new(resolver, (struct type){TYPE_FUNCTION,
                                                .target = deduce_result(tokens, declarator.after)});
    type = deduce_variable(tokens, declarator.after);
    bool is_const = false;
    for (int at = last; at > last - 2; at--)
        is_const |= text_at_is(tokens, at, "const");
    bool is_reference = token_is_pointer(kind_at(tokens, last + 1));
    return declarator.count || (is_reference && !is_const)
               ? type
               : type_with_const(resolver, type, is_const);
}

static const struct type *type_of_namespace(struct resolver *resolver,
                                            struct declaration *declaration)
{
    int name;
    struct tokens *tokens =
        declaration->body ? NULL : declaration_tokens(resolver, declaration, &name);
    if (tokens && kind_at(tokens, name + 1) == TOKEN_ASSIGN)
        return read_type_name(tokens, end_of_item(tokens, name + 2, false) - 1,
                              BIT(KIND_NAMESPACE));
    const char *qualified =
        declaration->body ? scope_name(resolver, declaration->body)
                          : resolver_join(resolver, declaration_owner_name(resolver, declaration),
                                          declaration->name);
    return type_new(resolver, (struct type){TYPE_NAMESPACE, .name = qualified});
}

static const struct type *type_of_parameter(struct resolver *resolver,
                                            const struct declaration *parameter,
                                            const struct template_binding *bindings)
{
    for (; bindings; bindings = bindings->next)
        if (bindings->file == parameter->file && bindings->offset == parameter->offset)
            return bindings->type;
    return type_new(resolver, (struct type){TYPE_PARAMETER, .name = parameter->name,
                                            .file = parameter->file, .offset = parameter->offset});
}

static const struct type *read_declaration_type(struct resolver *resolver,
                                                struct declaration *declaration,
                                                const struct template_binding *bindings)
{
    if (BIT(declaration->kind) & (TAG_KINDS | BIT(KIND_INTERFACE)))
        return type_new(resolver,
                        (struct type){TYPE_RECORD, .is_enum = declaration->kind == KIND_ENUM,
                                      .name = declaration->name,
                                      .owner = file_is_cxx(declaration->file)
                                                   ? declaration_owner_name(resolver, declaration)
                                                   : NULL,
                                      .bindings = bindings, .file = declaration->file,
                                      .offset = declaration->offset});
    if (declaration->kind == KIND_NAMESPACE)
        return type_of_namespace(resolver, declaration);
    if (declaration->kind == KIND_ENUMERATOR)
        return declaration->scope && declaration->scope->kind == KIND_ENUM
                   ? type_of_scope(resolver, declaration->scope)
               : declaration->made_by ? &unknown_type
                                      : type_built_in(resolver, "int");
    int name;
    struct tokens *tokens =
        declaration->kind == KIND_MACRO || (declaration->is_inferred && !declaration->made_by)
            ? NULL
            : declaration_tokens(resolver, declaration, &name);
    /* A macro's parameter may be anything. */
    if (!tokens || (tokens->is_directive && declaration->kind == KIND_ARGUMENT))
        return &unknown_type;
    enum token_kind before =
        kind_at(tokens, name - 1 - (kind_at(tokens, name - 1) == TOKEN_ELLIPSIS));
    if (declaration->kind == KIND_TYPEDEF && declaration->is_local &&
        (before == TOKEN_CLASS || before == TOKEN_TYPENAME))
        return type_of_parameter(resolver, declaration, bindings);
    const struct template_binding *outer = tokens->bindings;
    tokens->bindings = bindings;
    const struct type *type = read_declared_type(tokens, name, declaration->kind);
    tokens->bindings = outer;
    return type;
}

const struct type *declaration_type(struct resolver *resolver, struct declaration *declaration,
                                    const struct template_binding *bindings)
{
    if (declaration->type && !bindings)
        return declaration->type;
    /* `typedef struct a a;` in C++, and `auto x = f(x);`, would otherwise never end. */
    if (declaration->times_being_read > (bindings ? 3 : 0) || !resolver_enter(resolver))
        return &unknown_type;
    declaration->times_being_read++;
    const struct type *type = read_declaration_type(resolver, declaration, bindings);
    declaration->times_being_read--;
    resolver_leave(resolver);
    if (!bindings && resolver->steps_left)
        declaration->type = type;
    return type;
}
