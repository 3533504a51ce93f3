/* From a declaration to the definitions of its symbol. */
#include "facts/typed_name.h"
#include "resolve/c/rules.h"

static bool may_define(struct resolver *resolver, struct declaration *definition,
                       struct declaration *declaration)
{
    uint64_t kinds = BIT(definition->kind) | BIT(declaration->kind);
    bool is_data = !(kinds & ~(BIT(KIND_VARIABLE) | BIT(KIND_MEMBER)));
    /* Assembly does not say reliably whether a label is code or data. */
    bool is_assembly = definition->file->language == LANGUAGE_ASSEMBLY &&
                       !(kinds & ~(BIT(KIND_FUNCTION) | BIT(KIND_VARIABLE)));
    if ((definition->kind != declaration->kind && !is_data && !is_assembly &&
         (kinds & ~TAG_KINDS)) ||
        !language_has_preprocessor(definition->file->language))
        return false;
    if (definition->file != declaration->file && !(kinds & TAG_KINDS) &&
        (declaration_is_internal(resolver, definition) !=
         declaration_is_internal(resolver, declaration)))
        return false;
    const char *owner = declaration_owner_name(resolver, declaration);
    const char *last = qualified_last_part(owner);
    if (*definition->qualifier && !g_str_has_suffix(definition->qualifier, last))
        return false;
    /* A friend is declared in a class, and belongs to the namespace around it. */
    if (scope_is_record(declaration->scope) && !*declaration->qualifier &&
        declaration_says(resolver, declaration, TOKEN_FRIEND))
        owner = scope_name(resolver, declaration->scope->outer);
    return declaration_owner_name(resolver, definition) == owner;
}

/* Overloads are told apart by their parameters as written, and failing that by their number. */
static struct declarations keep_same_signature(struct resolver *resolver,
                                               struct declaration *declaration,
                                               struct declarations list)
{
    if (declaration->kind != KIND_FUNCTION || !list.count ||
        !(file_is_cxx(declaration->file) || file_is_cxx(list.items[0]->file)))
        return list;
    const struct signature *wanted = declaration_signature(resolver, declaration);
    KEEP_DECLARATIONS(resolver, each, list,
                      !wanted->is_known || !declaration_signature(resolver, each)->is_known ||
                          (each->signature->count == wanted->count &&
                           each->signature->is_const == wanted->is_const));
    struct declarations same = list;
    KEEP_DECLARATIONS(resolver, each, same,
                      declaration_signature(resolver, each)->text == wanted->text);
    if (same.count)
        return same;
    /* Given `f(int);` and `f(Id);`, the definition `f(int) {}` is not that of the second. */
    struct declarations overloads =
        file_name(resolver, declaration->file, declaration->name)->declarations;
    FOREACH_DECLARATION (other, overloads)
        if (other != declaration && other->scope == declaration->scope &&
            other->kind == KIND_FUNCTION)
            KEEP_DECLARATIONS(resolver, each, list,
                              declaration_signature(resolver, each)->text !=
                                  declaration_signature(resolver, other)->text);
    return list;
}

static bool sees(struct resolver *resolver, struct declaration *definition,
                 struct declaration *declaration)
{
    return definition->file == declaration->file ||
           search_includes(resolver, definition->file, declarations_of_one(resolver, declaration),
                           true, NULL)
               .count;
}

bool is_defined_apart(struct resolver *resolver, const struct name_use *use,
                      struct declarations found)
{
    struct declarations definitions = found, declarations = found;
    KEEP_DECLARATIONS(resolver, each, definitions, each->role == ROLE_DEF);
    KEEP_DECLARATIONS(resolver, each, declarations, each->role != ROLE_DEF);
    FOREACH_DECLARATION (each, definitions)
        if (each->file == use->file || !is_in_unit(each) || file_is_cxx(each->file) ||
            (each->kind != KIND_FUNCTION && each->kind != KIND_VARIABLE) ||
            search_includes(resolver, each->file, declarations, true, &(bool){false}).count)
            return false;
    return definitions.count > 0;
}

static bool is_beside_any(const struct declaration *one, struct declarations others)
{
    FOREACH_DECLARATION (other, others)
        if (slice_equal(path_folder(path_of(one)), path_folder(path_of(other))))
            return true;
    return false;
}

struct declarations definitions_of(struct resolver *resolver, struct declaration *declaration)
{
    if (declaration->role == ROLE_DEF || declaration->is_local)
        return declarations_of_one(resolver, declaration);
    if (declaration->has_definitions &&
        (declaration->definitions.count || declaration->has_sought_made ||
         !resolver->may_search_macros))
        return declaration->definitions;
    declaration->has_definitions = true;
    declaration->has_sought_made = resolver->may_search_macros;
    const char *class = scope_is_record(declaration->scope) &&
                                !declaration_says(resolver, declaration, TOKEN_FRIEND)
                            ? declaration->scope->name
                            : NULL;
    struct declarations list =
        declarations_named(resolver, declaration->name,
                           declaration->kind == KIND_MEMBER ? MEMBER_DEFINITIONS : DEFINITIONS,
                           class && *class ? class : NULL);
    KEEP_DECLARATIONS(resolver, each, list,
                      !each->is_inferred && may_define(resolver, each, declaration) &&
                          (!is_in_other_program(resolver, each, path_of(declaration)) ||
                           !g_str_has_prefix(path_of(declaration), "include/") ||
                           sees(resolver, each, declaration)));
    if (!list.count && resolver->may_search_macros) {
        list = made_declarations(resolver, declaration->name, class ? class : resolver->empty, NULL,
                                 0, false);
        KEEP_DECLARATIONS(resolver, each, list,
                          (each->kind == KIND_FUNCTION) == (declaration->kind == KIND_FUNCTION) &&
                              each->kind != KIND_MACRO &&
                              (!class || g_str_has_suffix(each->owner_name, class)));
        PREFER_DECLARATIONS(resolver, each, list, each->file == declaration->file);
        return declaration->definitions = list;
    }
    list = keep_same_signature(resolver, declaration,
                               keep_same_program(resolver, path_of(declaration), list));
    /* A template and each of its specialisations have members of their own. */
    if (class && list.count > 1)
        PREFER_DECLARATIONS(resolver, each, list,
                            each->body &&
                                record_body(resolver, scope_class(resolver, each->body)) ==
                                    declaration->scope);
    if (is_in_unit(declaration) || declaration_is_internal(resolver, declaration))
        PREFER_DECLARATIONS(resolver, each, list, each->file == declaration->file);
    if (declaration_is_internal(resolver, declaration) && !(BIT(declaration->kind) & TAG_KINDS))
        KEEP_DECLARATIONS(resolver, each, list,
                          each->file == declaration->file || sees(resolver, each, declaration) ||
                              sees(resolver, declaration, each));
    /* Two programs in one tree may each define it. The right one includes this very declaration. */
    if (count_files(list) > 1) {
        struct declarations seeing = list;
        KEEP_DECLARATIONS(resolver, each, seeing, sees(resolver, each, declaration));
        struct declarations nearest = keep_nearest(resolver, declaration->file, list);
        KEEP_DECLARATIONS(resolver, each, nearest,
                          !seeing.count || each->file->language == LANGUAGE_ASSEMBLY ||
                              (!file_is_cxx(each->file) && is_beside_any(each, seeing)));
        list = declarations_unite(resolver, seeing, nearest);
        struct declarations copies_too = list;
        KEEP_DECLARATIONS(resolver, each, list, !is_copy_of_any(each, copies_too));
    }
    return declaration->definitions = list;
}
