/* Qualified names, and the class that a scope belongs to. */
#include "resolve/c/rules.h"

#include "facts/name.h"
#include "facts/typed_name.h"

static const struct type *first_type(struct resolver *resolver, struct meaning meaning)
{
    FOREACH_DECLARATION (declaration, meaning.found) {
        const struct type *type = declaration_type(resolver, declaration, meaning.bindings);
        if (type->form == TYPE_RECORD || type->form == TYPE_NAMESPACE)
            return type;
    }
    return &unknown_type;
}

const struct type *qualifier_type(struct resolver *resolver, struct code_file *file,
                                  uint32_t offset, struct scope *scope, const char *qualifier)
{
    static const char question;
    const struct type **known = resolver_memo(resolver, &question, scope ? (void *)scope : file,
                                              qualifier, 0, sizeof(void *));
    if (*known)
        return *known;
    *known = &unknown_type;
    /* The file of the definition sees its class; the one that is being resolved need not. */
    struct code_file *origin = resolver->origin;
    resolver->origin = file;
    const struct type *type = NULL;
    for (const char *part = qualifier; *part && type != &unknown_type; part += strspn(part, ":")) {
        size_t length = strcspn(part, ":");
        struct name_use use = {file, offset,
                               resolver_intern(resolver, (struct slice){part, length}),
                               TYPE_KINDS | BIT(KIND_NAMESPACE), .wants_only_type = true};
        type = first_type(resolver, type ? lookup_in(resolver, type, &use)
                                         : lookup_from(resolver, scope, &use));
        part += length;
    }
    resolver->origin = origin;
    return *known = type ? type : &unknown_type;
}

static const char *owner_name(struct resolver *resolver, struct code_file *file, uint32_t offset,
                              struct scope *scope, const char *qualifier)
{
    const struct type *owner = *qualifier && language_has_preprocessor(file->language)
                                   ? qualifier_type(resolver, file, offset, scope, qualifier)
                                   : &unknown_type;
    if (owner->form == TYPE_NAMESPACE)
        return owner->name;
    if (owner->form == TYPE_RECORD && *owner->name)
        return resolver_join(resolver, owner->owner ? owner->owner : resolver->empty, owner->name);
    return resolver_join(resolver, scope_name(resolver, scope), qualifier);
}

const char *scope_name(struct resolver *resolver, struct scope *scope)
{
    if (!scope)
        return resolver->empty;
    if (!scope->qualified_name)
        scope->qualified_name = resolver_join(
            resolver,
            owner_name(resolver, scope->file, scope->name_offset, scope->outer, scope->qualifier),
            scope->is_transparent ? resolver->empty : scope->name);
    return scope->qualified_name;
}

const char *declaration_owner_name(struct resolver *resolver, struct declaration *declaration)
{
    if (declaration->owner_name)
        return declaration->owner_name;
    struct scope *scope = declaration->scope;
    /* An `extern` or a prototype in a function declares a name of the namespace around it. */
    if (scope && scope->kind == KIND_FUNCTION && declaration->role == ROLE_DECL &&
        (declaration->kind == KIND_VARIABLE || declaration->kind == KIND_FUNCTION))
        while (scope && scope->kind != KIND_NAMESPACE)
            scope = scope->outer;
    declaration->owner_name =
        owner_name(resolver, declaration->file, declaration->offset, scope, declaration->qualifier);
    return declaration->owner_name;
}

bool declaration_is_constructor(const struct declaration *declaration)
{
    const char *owner = *declaration->qualifier ? qualified_last_part(declaration->qualifier)
                        : scope_is_record(declaration->scope) ? declaration->scope->name
                                                              : "";
    return declaration->kind == KIND_FUNCTION && strcmp(owner, declaration->name) == 0;
}

/* A test framework's TEST_F(Fixture, name) { ... } is a member of a class derived from Fixture. */
static const char *first_argument_of_head(struct resolver *resolver, const struct scope *function)
{
    const char *open = strchr(function->name, '(');
    size_t length = 0;
    while (open && is_name_byte(open[1 + length]))
        length++;
    bool is_class = length && open[1 + length] == ',' && file_is_cxx(function->file);
    return is_class ? resolver_intern(resolver, (struct slice){open + 1, length}) : resolver->empty;
}

static const struct type *or_specialisation(struct resolver *resolver, const struct scope *member,
                                            const struct type *class)
{
    static const char question;
    const struct type **known = resolver_memo(resolver, &question, member, NULL, 0, sizeof(void *));
    if (!*known) {
        struct scope *body = specialisation_before(resolver, member, class);
        *known = body ? type_of_scope(resolver, body) : class;
    }
    return *known;
}

const struct type *scope_own_class(struct resolver *resolver, struct scope *scope)
{
    if (scope_is_record(scope))
        return type_of_scope(resolver, scope);
    if (scope->kind != KIND_FUNCTION)
        return &unknown_type;
    const char *qualifier =
        *scope->qualifier ? scope->qualifier : first_argument_of_head(resolver, scope);
    const struct type *owner =
        *qualifier
            ? qualifier_type(resolver, scope->file, scope->name_offset, scope->outer, qualifier)
            : &unknown_type;
    return owner->form == TYPE_RECORD ? or_specialisation(resolver, scope, owner) : &unknown_type;
}

const struct type *scope_class(struct resolver *resolver, struct scope *scope)
{
    for (; scope; scope = scope->outer)
        if (scope_own_class(resolver, scope) != &unknown_type)
            return scope_own_class(resolver, scope);
    return &unknown_type;
}
