/* Looking through the use of a macro. It is expanded one step at a time, and only where a name's
 * meaning or an expression's type depends on it. */
#include "resolve/c/rules.h"

#include "preproc/expansion.h"

enum { NESTING_MAX = 24, EXPANSION_TOKENS_MAX = 6000, COPIES_TRIED = 6 };

const struct macro *macro_of(struct resolver *resolver, struct declaration *declaration)
{
    if (!declaration->macro && !declaration->made_by) {
        struct macro *macro =
            macro_read(file_source(resolver, declaration->file), &declaration->file->indexed,
                       declaration->offset, resolver->strings);
        VECTOR_FOREACH (struct piece, piece, &macro->body)
            piece->file = declaration->file;
        g_ptr_array_add(resolver->macros, macro);
        declaration->macro = macro;
    }
    return declaration->macro;
}

bool macro_names_itself(struct resolver *resolver, struct declaration *declaration)
{
    const struct macro *macro = macro_of(resolver, declaration);
    if (!macro)
        return false;
    VECTOR_FOREACH (const struct piece, piece, &macro->body)
        if (piece->text == declaration->name)
            return true;
    return false;
}

const char *macro_alias(struct resolver *resolver, struct declaration *declaration)
{
    const struct macro *macro = declaration->kind == KIND_MACRO && !declaration->has_parameters
                                    ? macro_of(resolver, declaration)
                                    : NULL;
    return macro && macro->body.count == 1 && macro->body.items->kind == TOKEN_NAME
               ? macro->body.items->text
               : NULL;
}

bool is_inside_macro(const struct tokens *tokens, const char *name)
{
    for (; tokens && tokens->macro; tokens = tokens->outer)
        if (tokens->macro->name == name)
            return true;
    return false;
}

static unsigned nesting_of(const struct tokens *tokens)
{
    unsigned nesting = 0;
    for (; tokens && tokens->macro; tokens = tokens->outer)
        nesting++;
    return nesting;
}

struct tokens *expand_macro(struct tokens *tokens, int at, struct declaration *declaration,
                            int *last)
{
    struct resolver *resolver = tokens->resolver;
    const struct macro *macro = macro_of(resolver, declaration);
    unsigned nesting = nesting_of(tokens);
    *last = !macro || !macro->has_parameters              ? at
            : kind_at(tokens, at + 1) == TOKEN_OPEN_PAREN ? partner_of(tokens, at + 1)
                                                          : LOST;
    if (!macro || *last == LOST || nesting == NESTING_MAX || *last - at > EXPANSION_TOKENS_MAX ||
        resolver->steps_left < (unsigned)(*last - at) / 8 + 1)
        return NULL;
    resolver->steps_left -= (unsigned)(*last - at) / 8 + 1;
    piece_vector arguments = {0};
    for (int each = at + 2; each < *last; each++)
        *vector_push(&arguments) = token_at(tokens, each);
    struct tokens *expansion = tokens_for_expansion(tokens, declaration);
    expansion->use_first = at;
    expansion->use_last = *last;
    macro_substitute(macro, &arguments, nesting + 1, resolver->strings, &expansion->after);
    vector_release(&arguments);
    return expansion->after.count > EXPANSION_TOKENS_MAX ? NULL : expansion;
}

struct declarations macros_named(struct tokens *tokens, int at)
{
    struct piece name = token_at(tokens, at);
    if (name.kind != TOKEN_NAME || (name.origin && is_inside_macro(tokens, name.text)))
        return (struct declarations){0};
    struct name_use use = {tokens->file,
                           tokens->offset,
                           name.text,
                           BIT(KIND_MACRO),
                           kind_at(tokens, at + 1) == TOKEN_OPEN_PAREN,
                           .wants_only_type = true};
    return lookup_unqualified(tokens->resolver, &use).found;
}

/* offsetof(type, member) and its like, which the compiler knows or a system header defines. */
static bool resolve_in_offsetof(struct tokens *tokens, int open, int at, unsigned index,
                                struct meaning *meaning)
{
    const char *callee = token_at(tokens, open - 1).text;
    if (index == 0 ||
        (strcmp(callee, "offsetof") != 0 && strcmp(callee, "__builtin_offsetof") != 0))
        return false;
    *meaning = lookup_selected(tokens, at, read_type(tokens, open + 1, at - 2), MEMBER_KINDS);
    return true;
}

/* What a macro makes of one argument, where that is neither a value nor a type's name. */
static bool resolve_in_expansion(struct tokens *expansion, struct piece argument,
                                 struct meaning *meaning)
{
    bool is_special = false;
    for (int at = 0, tried = 0; at < (int)expansion->after.count && tried < COPIES_TRIED; at++) {
        struct piece copy = token_at(expansion, at);
        if (copy.text != argument.text || copy.offset != argument.offset ||
            copy.file != argument.file)
            continue;
        tried++;
        enum token_kind before = kind_at(expansion, at - 1);
        struct meaning one;
        if (token_selects_member(before) || token_is_tag(before) || before == TOKEN_SCOPE)
            one = resolve_token(expansion, at, ALL_KINDS, false);
        else if (!resolve_as_argument(expansion, at, &one))
            continue;
        if (!is_special || one.found.count)
            *meaning = one;
        is_special = true;
        if (one.found.count)
            break;
    }
    return is_special;
}

bool resolve_as_argument(struct tokens *tokens, int at, struct meaning *meaning)
{
    static const char question;
    struct resolver *resolver = tokens->resolver;
    enum token_kind before = kind_at(tokens, at - 1), after = kind_at(tokens, at + 1);
    if ((before != TOKEN_OPEN_PAREN && before != TOKEN_COMMA) ||
        (after != TOKEN_COMMA && after != TOKEN_CLOSE_PAREN && after != TOKEN_DOT &&
         after != TOKEN_OPEN_BRACKET && after != TOKEN_ARROW))
        return false;
    unsigned index;
    int open = enclosing_bracket(tokens, at, &index);
    if (kind_at(tokens, open) != TOKEN_OPEN_PAREN || kind_at(tokens, open - 1) != TOKEN_NAME ||
        token_selects_member(kind_at(tokens, open - 2)))
        return false;
    if (resolve_in_offsetof(tokens, open, at, index, meaning))
        return true;

    /* Most arguments are plain values, and that is the same for each use of a macro. */
    struct declarations macros = macros_named(tokens, open - 1);
    bool *is_plain = macros.count ? resolver_memo(resolver, &question, macros.items[0], NULL, index,
                                                  sizeof *is_plain)
                                  : NULL;
    if (!is_plain || *is_plain || !resolver_enter(resolver))
        return false;
    bool is_special = false;
    for (size_t i = 0;
         i < MIN(macros.count, MACRO_VARIANTS_TRIED) && !(is_special && meaning->found.count);
         i++) {
        int last;
        struct tokens *expansion = expand_macro(tokens, open - 1, macros.items[i], &last);
        is_special |= expansion && resolve_in_expansion(expansion, token_at(tokens, at), meaning);
    }
    *is_plain = !is_special && !tokens->macro && resolver->steps_left;
    resolver_leave(resolver);
    return is_special;
}
