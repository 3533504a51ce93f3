/* The lookup of a name from the inside out: blocks, classes, and then namespaces. */
#include "resolve/c/rules.h"

/* A friend belongs to the namespace, but sees the class that it is defined in. */
static struct scope *scope_written_around(struct resolver *resolver, const struct scope *scope)
{
    if (scope->kind != KIND_FUNCTION || scope_is_record(scope->outer) || !scope->start)
        return scope->outer;
    struct scope *before = scope_at(resolver, scope->file, scope->start - 1);
    return scope_is_record(before) && before->end >= scope->end ? before : scope->outer;
}

/* Looks into the classes around `scope`, and into those around the class of a method that is
 * defined outside it. Sets `*is_open` if one has a base that is not known. */
static struct meaning lookup_in_classes(struct resolver *resolver, struct scope *scope,
                                        const struct name_use *use, bool includes_made,
                                        bool *is_open)
{
    for (; scope; scope = scope_written_around(resolver, scope)) {
        const struct type *class = scope_own_class(resolver, scope);
        if (class->form != TYPE_RECORD)
            continue;
        struct meaning meaning =
            lookup_member(resolver, class, use->name, use->kinds, includes_made);
        if (meaning.found.count) {
            meaning.receiver = NULL;
            return meaning;
        }
        *is_open |= meaning.certainty == OPEN;
        struct scope *body = scope_is_record(scope) ? scope : record_body(resolver, class);
        if (body && *body->qualifier) {
            const struct type *owner = qualifier_type(resolver, body->file, body->name_offset,
                                                      body->outer, body->qualifier);
            struct scope *outer = record_body(resolver, owner);
            meaning = outer != body
                          ? lookup_in_classes(resolver, outer, use, includes_made, is_open)
                          : meaning;
        } else if (body && body != scope) {
            meaning = lookup_in_classes(resolver, body->outer, use, includes_made, is_open);
        }
        if (meaning.found.count)
            return meaning;
    }
    return (struct meaning){0};
}

struct meaning lookup_from(struct resolver *resolver, struct scope *scope,
                           const struct name_use *use)
{
    if (!resolver_enter(resolver))
        return (struct meaning){.certainty = OPEN};
    bool has_classes = file_is_cxx(use->file) && use->kinds != BIT(KIND_MACRO), is_open = false;
    struct meaning meaning = {0};
    if (has_classes) {
        /* What a function declares comes before the members of its class. */
        meaning.found = file_name(resolver, use->file, use->name)->declarations;
        KEEP_DECLARATIONS(resolver, each, meaning.found,
                          each->role == ROLE_DEF && each->offset < use->offset &&
                              declaration_is_in_block(each) && may_be_named(resolver, each, use));
        meaning.found = keep_innermost(resolver, use, meaning.found);
        if (!meaning.found.count && lookup_by_using(resolver, use, NULL, false, &meaning)) {
            resolver_leave(resolver);
            return meaning;
        }
        if (!meaning.found.count)
            meaning = lookup_in_classes(resolver, scope, use, false, &is_open);
    }
    if (!meaning.found.count)
        meaning = lookup_outside_classes(resolver, scope, use);
    if (has_classes && (!meaning.found.count || meaning.certainty != CERTAIN)) {
        struct meaning made = lookup_in_classes(resolver, scope, use, true, &is_open);
        meaning = made.found.count ? made : meaning;
    }
    /* A method whose class was not found may name any member too. */
    for (; has_classes && scope; scope = scope->outer)
        is_open |= scope->kind == KIND_FUNCTION && *scope->qualifier &&
                   qualifier_type(resolver, scope->file, scope->name_offset, scope->outer,
                                  scope->qualifier) == &unknown_type;
    if (is_open && !meaning.found.count && (use->kinds & BIT(KIND_MEMBER)))
        meaning.certainty = OPEN;
    resolver_leave(resolver);
    return meaning;
}

/* What follows `A::x` in its definition is read inside A, as the body of a method would be. */
static struct scope *scope_of_initialiser(struct resolver *resolver,
                                          const struct declaration *variable)
{
    static const char question;
    struct scope *scope = resolver_memo(resolver, &question, variable, NULL, 0, sizeof *scope);
    if (!scope->file)
        *scope =
            (struct scope){variable->file, variable->scope,     KIND_FUNCTION,
                           variable->name, variable->qualifier, .name_offset = variable->offset};
    return scope;
}

struct meaning lookup_unqualified(struct resolver *resolver, const struct name_use *use)
{
    struct scope *scope =
        file_is_cxx(use->file) ? scope_at(resolver, use->file, use->offset) : NULL;
    /* The result of `T A::f()` is written outside A. */
    if (scope && scope->kind == KIND_FUNCTION && *scope->qualifier &&
        use->offset < scope->name_offset)
        scope = scope->outer;
    else if (use->in_variable)
        scope = scope_of_initialiser(resolver, use->in_variable);
    return lookup_from(resolver, scope, use);
}

struct meaning lookup_in(struct resolver *resolver, const struct type *owner,
                         const struct name_use *use)
{
    switch (owner->form) {
    case TYPE_RECORD:
        return lookup_member(resolver, owner, use->name, use->kinds, true);
    case TYPE_EXTERNAL:
        return (struct meaning){.type = owner->arguments
                                            ? library_member(resolver, owner, use->name)
                                            : library_type(resolver, owner->name, use->name)};
    case TYPE_NAMESPACE:
        return lookup_in_named_namespace(resolver, owner->name, use);
    default:
        return (struct meaning){.certainty = OPEN};
    }
}
