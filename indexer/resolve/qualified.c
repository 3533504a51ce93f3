/* What a qualified name that a user types stands for. It may leave out outer namespaces, and its
 * owner may be a typedef, an heir of the member's class, or a member that has members itself. */
#include "facts/typed_name.h"
#include "resolve/meaning.h"

enum { OWNERS_MAX = 500 };

static bool is_owned_by(struct resolver *resolver, struct declaration *declaration,
                        const char *qualifier, bool is_rooted)
{
    struct slice wanted = slice_of(qualifier);
    /* struct sock { ...
     * #define sk_family common.family */
    if (declaration->kind == KIND_MACRO && *qualifier && !declaration->has_parameters) {
        struct scope *around = scope_at(resolver, declaration->file, declaration->offset);
        return scope_is_record(around) &&
               qualifier_ends_with(slice_of(scope_name(resolver, around)), wanted, is_rooted);
    }
    if (declaration->kind == KIND_MACRO || (!*qualifier && !is_rooted))
        return !*qualifier;
    if (qualifier_ends_with(slice_of(declaration_owner_name(resolver, declaration)), wanted,
                            is_rooted) ||
        (declaration->enum_name &&
         qualifier_ends_with(slice_of(declaration->enum_name), wanted, is_rooted)))
        return true;
    /* An enumerator may be named without its enum, and an inline namespace may be named. */
    struct scope *scope = declaration->scope;
    if (scope && scope->kind == KIND_ENUM)
        return qualifier_ends_with(slice_of(scope_name(resolver, scope->outer)), wanted, is_rooted);
    const struct hit *hit =
        declaration->made_by || !*qualifier
            ? NULL
            : file_hit_at(resolver, declaration->file, declaration->name, declaration->offset);
    return hit && scope && !*declaration->qualifier && file_is_cxx(declaration->file) &&
           source_has_qualifier(file_source(resolver, declaration->file), hit, wanted, is_rooted);
}

static struct declarations members_of(struct resolver *resolver, struct declaration *owner,
                                      const char *name)
{
    resolver_restart(resolver);
    if (!language_is_c_family(owner->file->language) || owner->role != ROLE_DEF ||
        owner->kind == KIND_NAMESPACE || owner->name == name)
        return (struct declarations){0};
    const struct type *type = scope_is_record(owner->body)
                                  ? type_of_scope(resolver, owner->body)
                                  : declaration_type(resolver, owner, NULL);
    while (type->form == TYPE_POINTER)
        type = type->target;
    return type->form == TYPE_RECORD ? lookup_member(resolver, type, name, ALL_KINDS, true).found
                                     : (struct declarations){0};
}

struct declarations declarations_qualified(struct resolver *resolver, const char *name,
                                           const char *qualifier, bool is_rooted, bool *has_owner)
{
    const char *colon = strrchr(qualifier, ':');
    const char *last =
        *qualifier ? resolver_intern(resolver, slice_of(colon ? colon + 1 : qualifier)) : NULL;
    g_autofree char *outer =
        g_strndup(qualifier, colon && colon > qualifier ? (size_t)(colon - 1 - qualifier) : 0);
    struct declarations owners = {0}, found = {0};
    if (last && resolver_enter(resolver)) {
        owners = *outer ? declarations_qualified(resolver, last, outer, is_rooted, &(bool){false})
                        : declarations_named(resolver, last, DEFINITIONS, NULL);
        resolver_leave(resolver);
    }
    *has_owner = !last || owners.count;
    PREFER_DECLARATIONS(resolver, each, owners,
                        BIT(each->kind) & (TYPE_KINDS | BIT(KIND_NAMESPACE)));
    bool are_all_records = owners.count && owners.count <= OWNERS_MAX;
    for (size_t i = 0; i < MIN(owners.count, OWNERS_MAX); i++) {
        struct declaration *owner = owners.items[i];
        are_all_records &=
            owner->kind != KIND_NAMESPACE && language_is_c_family(owner->file->language);
        if (*outer || is_owned_by(resolver, owner, "", is_rooted))
            found = declarations_unite(resolver, found, members_of(resolver, owner, name));
    }
    /* A class may lack the member in one #if arm, and then has its base's. */
    struct declarations own = found;
    KEEP_DECLARATIONS(resolver, each, own,
                      each->kind == KIND_FUNCTION &&
                          is_owned_by(resolver, each, qualifier, is_rooted));
    found = own.count ? own : found;
    if (are_all_records && found.count)
        return found;

    struct declarations named =
        declarations_unite(resolver, declarations_named(resolver, name, MEMBER_DEFINITIONS, last),
                           declarations_named(resolver, name, DECLARATIONS, last));
    KEEP_DECLARATIONS(
        resolver, each, named,
        (resolver_restart(resolver), is_owned_by(resolver, each, qualifier, is_rooted)));
    found = declarations_unite(resolver, found, named);
    if (!found.count) {
        found = made_declarations(resolver, name, resolver_intern(resolver, slice_of(qualifier)),
                                  NULL, 0, false);
        KEEP_DECLARATIONS(resolver, each, found, is_owned_by(resolver, each, qualifier, is_rooted));
    }
    *has_owner |= found.count > 0;
    return found;
}
