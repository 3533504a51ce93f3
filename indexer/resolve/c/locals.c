/* The locals that the parser cannot bind: those that a macro declares or names, and those with a
 * variant in another #if arm. */
#include "resolve/c/rules.h"

#include "preproc/conditions.h"

/* Whether the token at `at` ends a type, in `T *name` rather than `a * b`. */
static bool precedes_declarator(struct tokens *tokens, int at)
{
    while (kind_at(tokens, at) == TOKEN_STAR)
        at--;
    enum token_kind kind = kind_at(tokens, at), before = kind_at(tokens, at - 1);
    if (kind == TOKEN_NAME)
        return token_starts_declaration(before) || before == TOKEN_SEMICOLON ||
               before == TOKEN_OPEN_BRACE || before == TOKEN_NAME || before == TOKEN_END ||
               before == TOKEN_HASH;
    return token_starts_declaration(kind) || kind == TOKEN_GREATER ||
           (kind == TOKEN_CLOSE_PAREN &&
            kind_at(tokens, partner_of(tokens, at) - 1) == TOKEN_TYPEOF);
}

bool feeds_macro_in_function(struct resolver *resolver, const struct name_use *use)
{
    struct extent function = source_function_at(file_source(resolver, use->file), use->offset);
    const struct file_name *known = file_name(resolver, use->file, use->name);
    for (size_t i = 0;
         function.name.data && i < known->count && known->hits[i].offset <= use->offset; i++)
        if (known->hits[i].offset >= function.start &&
            (known->hits[i].feeds_macro || resolver->may_search_macros))
            return true;
    return false;
}

/* The type of a parameter in the last parentheses of what the macro at `at` expands to; or NULL. */
static const struct type *parameter_in_head(struct tokens *tokens, int at, const char *name)
{
    struct declarations macros = macros_named(tokens, at);
    int last;
    struct tokens *head = macros.count ? expand_macro(tokens, at, macros.items[0], &last) : NULL;
    int close = head ? (int)head->after.count - 1 : LOST;
    if (!head || kind_at(head, close) != TOKEN_CLOSE_PAREN)
        return NULL;
    int open = partner_of(head, close);
    const struct type *type = parameter_in_head(head, open - 1, name);
    for (int each = open + 2; !type && open != LOST && each < close; each++)
        if (token_at(head, each).text == name && kind_at(head, each - 1) != TOKEN_COMMA &&
            !token_is_tag(kind_at(head, each - 1)))
            type = read_declared_type(head, each, KIND_ARGUMENT);
    return type;
}

const struct type *made_parameter_type(struct tokens *tokens, const char *name)
{
    static const char question;
    struct resolver *resolver = tokens->resolver;
    struct extent function =
        source_function_at(file_source(resolver, tokens->file), tokens->offset);
    if (!function.name.length || function.name.data[function.name.length - 1] != ')')
        return NULL;
    const struct type **known = resolver_memo(resolver, &question, tokens->file, name,
                                              function.name_offset, sizeof(void *));
    if (!*known) {
        *known = &unknown_type;
        struct tokens *head = tokens_at(resolver, tokens->file, function.name_offset);
        int macro = kind_at(head, 1) == TOKEN_OPEN_PAREN
                        ? 0
                        : enclosing_bracket(head, 0, &(unsigned){0}) - 1;
        const struct type *type = parameter_in_head(head, macro, name);
        *known = type ? type : *known;
    }
    return *known == &unknown_type ? NULL : *known;
}

struct meaning resolve_in_body(struct tokens *tokens, int at)
{
    struct piece name = token_at(tokens, at);
    for (int each = at - 1; kind_at(tokens, each) != TOKEN_END; each--) {
        struct piece earlier = token_at(tokens, each);
        enum token_kind before = kind_at(tokens, each - 1), after = kind_at(tokens, each + 1);
        bool follows_type = before == TOKEN_NAME || before == TOKEN_TYPE ||
                            before == TOKEN_QUALIFIER || before == TOKEN_AMPERSAND ||
                            (before == TOKEN_CLOSE_PAREN &&
                             kind_at(tokens, partner_of(tokens, each - 1) - 1) == TOKEN_TYPEOF) ||
                            (before == TOKEN_STAR && precedes_declarator(tokens, each - 2));
        if (earlier.text != name.text || earlier.origin != name.origin || !follows_type ||
            (after != TOKEN_ASSIGN && after != TOKEN_SEMICOLON && after != TOKEN_COMMA &&
             after != TOKEN_OPEN_BRACKET && after != TOKEN_CLOSE_PAREN))
            continue;
        return (struct meaning){.type = read_declared_type(tokens, each, KIND_VARIABLE),
                                .receiver = &unknown_type,
                                .is_in_body = true};
    }
    return (struct meaning){0};
}

struct declaration *local_in_sight(struct tokens *tokens, const char *name)
{
    struct resolver *resolver = tokens->resolver;
    struct extent function =
        source_function_at(file_source(resolver, tokens->file), tokens->offset);
    const struct file_name *known =
        function.name.data ? file_name(resolver, tokens->file, name) : NULL;
    size_t before = known ? vector_count_below(known->hits, known->count, sizeof *known->hits,
                                               offsetof(struct hit, offset), tokens->offset)
                          : 0;
    while (before-- > 0 && known->hits[before].offset >= function.start) {
        const struct hit *hit = &known->hits[before];
        if (hit->binding != NONE && hit->kind != KIND_LABEL &&
            !source_macro_at(tokens->file->source, hit->offset).name.data)
            return declaration_at(resolver, tokens->file, name, hit->binding);
    }
    return NULL;
}

struct declarations locals_bound_to(struct resolver *resolver, struct piece name, uint32_t binding)
{
    struct declarations locals =
        declarations_of_one(resolver, declaration_at(resolver, name.file, name.text, binding));
    struct source *source = file_source(resolver, name.file);
    if (source_is_unconditional(source, binding, name.offset))
        return locals;
    const struct file_name *known = file_name(resolver, name.file, name.text);
    uint32_t start = source_function_at(source, name.offset).start;
    for (size_t i = vector_count_below(known->hits, known->count, sizeof *known->hits,
                                       offsetof(struct hit, offset), start);
         i < known->count && known->hits[i].offset < name.offset && locals.count < VARIANTS_MAX;
         i++) {
        const struct hit *other = &known->hits[i];
        if (other->role == ROLE_DEF && other->binding != NONE &&
            source_arms_exclude(source, other->offset, binding) &&
            !source_arms_exclude(source, other->offset, name.offset))
            locals = declarations_unite(
                resolver, locals,
                declarations_of_one(resolver,
                                    declaration_at(resolver, name.file, name.text, other->offset)));
    }
    return locals;
}

bool may_be_hidden(struct tokens *tokens, const char *name, const struct meaning *meaning)
{
    const struct file_name *known = file_name(tokens->resolver, tokens->file, name);
    for (size_t i = 0;
         meaning->found.count && meaning->found.items[0]->kind == KIND_VARIABLE && i < known->count;
         i++)
        if (known->hits[i].binding != NONE && known->hits[i].offset > tokens->offset)
            return true;
    return false;
}
