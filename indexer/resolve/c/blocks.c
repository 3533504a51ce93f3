/* The block scope of the types, enumerators and prototypes that a function declares. Its variables
 * are bound by the parser. */
#include "resolve/c/tokens.h"

struct block_scope {
    uint32_t start, end;
};

static const struct scope *enclosing_function(const struct scope *scope)
{
    while (scope && scope->kind != KIND_FUNCTION)
        scope = scope->outer;
    return scope;
}

bool declaration_is_in_block(const struct declaration *declaration)
{
    return enclosing_function(declaration->scope);
}

static bool is_body_of_type(struct resolver *resolver, struct code_file *file,
                            const struct brace *brace)
{
    struct tokens *tokens = brace->close == NONE || !language_is_c_family(file->language)
                                ? NULL
                                : tokens_at(resolver, file, brace->close);
    return tokens && tag_of_body(&tokens, 0) != LOST;
}

/* The innermost around a place in `function`. */
static struct block_scope block_at(struct resolver *resolver, const struct scope *function,
                                   uint32_t offset)
{
    static const char question;
    struct block_scope *known =
        resolver_memo(resolver, &question, function, NULL, offset, sizeof *known);
    if (known->end)
        return *known;
    const struct brace *brace = brace_around(resolver, function->file, offset);
    while (brace && brace->open > function->start &&
           is_body_of_type(resolver, function->file, brace))
        brace = brace_outer(function->file, brace);
    return *known = brace && brace->open > function->start
                        ? (struct block_scope){brace->open, MIN(brace->close, function->end)}
                        : (struct block_scope){function->start, function->end};
}

bool block_reaches(struct resolver *resolver, const struct scope *scope, uint32_t offset,
                   const struct name_use *use)
{
    const struct scope *function = enclosing_function(scope);
    if (!function)
        return true;
    if (function->file != use->file || use->offset < function->start ||
        use->offset >= function->end)
        return false;
    struct block_scope block = block_at(resolver, function, offset);
    /* A macro's body is expanded elsewhere, perhaps in that block. */
    return (block.start <= use->offset && use->offset < block.end) ||
           source_macro_at(file_source(resolver, use->file), use->offset).name.data;
}

/* Whether the use's file or its headers define its name outside any function. */
static bool is_defined_outside(struct resolver *resolver, const struct name_use *use)
{
    struct declarations outside = declarations_named(resolver, use->name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, outside,
                      (BIT(each->kind) & use->kinds) && each->kind != KIND_MEMBER &&
                          !declaration_is_in_block(each));
    return keep_included(resolver, use, outside).count;
}

bool declaration_is_in_sight(struct resolver *resolver, const struct declaration *declaration,
                             const struct name_use *use)
{
    /* With nothing to hide, a later one is meant: `struct a *p; struct a { ... };` */
    return !declaration_is_in_block(declaration) ||
           (block_reaches(resolver, declaration->scope, declaration->offset, use) &&
            (declaration->offset <= use->offset || !is_defined_outside(resolver, use)));
}

static uint32_t start_of_block(struct resolver *resolver, const struct declaration *declaration)
{
    const struct scope *function =
        declaration->role == ROLE_DEF ? enclosing_function(declaration->scope) : NULL;
    return function ? block_at(resolver, function, declaration->offset).start : 0;
}

struct declarations keep_innermost(struct resolver *resolver, const struct name_use *use,
                                   struct declarations list)
{
    uint32_t innermost = 0;
    FOREACH_DECLARATION (each, list)
        if (each->offset <= use->offset)
            innermost = MAX(innermost, start_of_block(resolver, each));
    PREFER_DECLARATIONS(resolver, each, list,
                        innermost ? start_of_block(resolver, each) == innermost
                                  : start_of_block(resolver, each) > 0);
    return list;
}
