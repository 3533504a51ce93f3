/* The block scope of the types, enumerators and prototypes that a function declares. Its variables
 * are bound by the parser. */
#include "resolve/c/rules.h"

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

uint32_t block_start(struct resolver *resolver, const struct scope *scope, uint32_t offset)
{
    return block_at(resolver, enclosing_function(scope), offset).start;
}

bool block_reaches(struct resolver *resolver, const struct scope *scope, uint32_t offset,
                   uint32_t use_offset)
{
    const struct scope *function = enclosing_function(scope);
    if (!function || use_offset < function->start || use_offset >= function->end)
        return false;
    struct block_scope block = block_at(resolver, function, offset);
    /* A macro's body is expanded elsewhere, perhaps in that block. */
    return (block.start <= use_offset && use_offset < block.end) ||
           source_macro_at(file_source(resolver, function->file), use_offset).name.data;
}

/* Whether a block around the use has said `struct name;` by then. */
static bool is_declared_ahead(struct resolver *resolver, const struct name_use *use)
{
    struct declarations own = file_name(resolver, use->file, use->name)->declarations;
    FOREACH_DECLARATION (each, own)
        if (each->role == ROLE_DECL && each->offset <= use->offset &&
            block_reaches(resolver, each->scope, each->offset, use->offset))
            return true;
    return false;
}

/* Whether the use's file or its headers define its name outside any function. */
static bool is_defined_outside(struct resolver *resolver, const struct name_use *use)
{
    static const char question;
    enum {
        UNREAD,
        NO,
        YES
    } *known =
        resolver_memo(resolver, &question, use->file, use->name,
                      (uintptr_t)XXH3_64bits_withSeed(&use->kinds, sizeof use->kinds, use->offset),
                      sizeof *known);
    if (*known != UNREAD)
        return *known == YES;
    struct declarations outside = declarations_named(resolver, use->name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, outside,
                      (BIT(each->kind) & use->kinds) && each->kind != KIND_MEMBER &&
                          !declaration_is_in_block(each));
    *known = keep_included(resolver, use, outside).count ? YES : NO;
    return *known == YES;
}

bool declaration_is_in_sight(struct resolver *resolver, const struct declaration *declaration,
                             const struct name_use *use)
{
    const struct scope *function = enclosing_function(declaration->scope);
    if (!function)
        return true;
    if (function->file != use->file || use->offset < function->start ||
        use->offset >= function->end)
        return false;
    bool reaches = block_reaches(resolver, function, declaration->offset, use->offset);
    if (reaches && (declaration->offset <= use->offset || is_declared_ahead(resolver, use)))
        return true;
    /* With nothing to hide, a later one is meant, as in `struct a *p; struct a { ... };`. So in C
     * is one from another block, since a macro or an #if may hide a brace. */
    return (reaches || !file_is_cxx(use->file)) && !is_defined_outside(resolver, use);
}

/* 0 for what is no definition in a block. */
static uint32_t start_of_block(struct resolver *resolver, const struct declaration *declaration)
{
    return declaration->role == ROLE_DEF && declaration_is_in_block(declaration)
               ? block_start(resolver, declaration->scope, declaration->offset)
               : 0;
}

struct declarations keep_innermost(struct resolver *resolver, const struct name_use *use,
                                   struct declarations list)
{
    uint32_t innermost = 0;
    FOREACH_DECLARATION (each, list)
        if (each->offset <= use->offset &&
            block_reaches(resolver, each->scope, each->offset, use->offset))
            innermost = MAX(innermost, start_of_block(resolver, each));
    PREFER_DECLARATIONS(resolver, each, list,
                        innermost ? start_of_block(resolver, each) == innermost
                                  : start_of_block(resolver, each) > 0);
    return list;
}
