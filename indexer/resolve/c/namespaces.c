/* The lookup of a name outside classes: in the namespaces of C++, or at file scope in C. */
#include "resolve/c/rules.h"

#include "facts/typed_name.h"

/* "a::b" for "a::b::c", and "" for "a". */
static const char *without_last_part(struct resolver *resolver, const char *qualified)
{
    size_t length = (size_t)(qualified_last_part(qualified) - qualified);
    return resolver_intern(resolver, (struct slice){qualified, length - MIN(length, strlen("::"))});
}

/* The scope in which a name can be written alone: an enumerator's is that around its enum. */
static struct scope *naming_scope(struct resolver *resolver, const struct declaration *declaration)
{
    struct scope *scope = declaration->scope;
    return scope && scope->kind == KIND_ENUM && !enum_is_scoped(resolver, scope) ? scope->outer
                                                                                 : scope;
}

/* In C++, the members of `union { int a; float b; };` are names of the scope around it. */
static bool is_in_anonymous_union(struct resolver *resolver, const struct declaration *member,
                                  const struct name_use *use)
{
    const struct brace *body = member->file == use->file && file_is_cxx(use->file) &&
                                       !scope_is_record(member->scope) && !*member->qualifier
                                   ? brace_around(resolver, member->file, member->offset)
                                   : NULL;
    return body && body->close != NONE &&
           kind_at(tokens_at(resolver, member->file, body->close), 1) == TOKEN_SEMICOLON;
}

bool may_be_named(struct resolver *resolver, struct declaration *declaration,
                  const struct name_use *use)
{
    enum language language = declaration->file->language;
    if (!(BIT(declaration->kind) & use->kinds) ||
        (declaration->kind == KIND_MEMBER && !is_in_anonymous_union(resolver, declaration, use)) ||
        !language_has_preprocessor(language) || language == LANGUAGE_TABLEGEN ||
        (declaration->is_inferred && !declaration->made_by) ||
        declaration_is_constructor(declaration))
        return false;
    if (declaration->kind == KIND_MACRO)
        return use->is_called || !declaration->has_parameters;
    const struct scope *scope = naming_scope(resolver, declaration);
    /* In C a tag or an enumerator that is declared inside a struct belongs to what is around that.
     */
    while (scope_is_record(scope) && !file_is_cxx(declaration->file) &&
           declaration->kind != KIND_FUNCTION)
        scope = scope->outer;
    return !scope_is_record(scope) && declaration_is_in_sight(resolver, declaration, use);
}

static bool is_in_namespace(struct resolver *resolver, struct declaration *declaration,
                            const char *name)
{
    /* Working out whom `Foo::name` belongs to reads other files, so its spelling is looked at
     * first. */
    if (*declaration->qualifier)
        return strcmp(qualified_last_part(declaration->qualifier), qualified_last_part(name)) ==
                   0 &&
               declaration_owner_name(resolver, declaration) == name;
    if (declaration->kind == KIND_MACRO)
        return false;
    struct scope *scope = naming_scope(resolver, declaration);
    if (!scope && declaration->owner_name)
        return declaration->owner_name == name;
    while (scope && scope_is_record(scope))
        scope = scope->outer;
    return scope_name(resolver, scope) == name;
}

/* The declarations outside classes that `use` may name. Forward declarations of a class are in
 * thousands of files, so they are read only where nothing else will do. */
static struct declarations candidates_for(struct resolver *resolver, const struct name_use *use,
                                          enum name_search search)
{
    struct declarations all = declarations_named(resolver, use->name, search, NULL);
    KEEP_DECLARATIONS(resolver, each, all, may_be_named(resolver, each, use));
    return all;
}

static bool are_all_types(struct declarations list)
{
    FOREACH_DECLARATION (declaration, list)
        if (!(BIT(declaration->kind) & (TYPE_KINDS | BIT(KIND_NAMESPACE) | BIT(KIND_ENUMERATOR))))
            return false;
    return list.count > 0;
}

static struct meaning lookup_in_namespace(struct resolver *resolver, const char *name,
                                          const struct name_use *use)
{
    struct declarations found = candidates_for(resolver, use, DEFINITIONS);
    KEEP_DECLARATIONS(resolver, each, found, is_in_namespace(resolver, each, name));
    struct meaning meaning =
        are_all_types(found) ? choose_visible(resolver, use, found) : (struct meaning){0};
    if (meaning.found.count)
        return meaning;
    struct declarations declared = candidates_for(resolver, use, DECLARATIONS);
    KEEP_DECLARATIONS(resolver, each, declared, is_in_namespace(resolver, each, name));
    return choose_visible(resolver, use, declarations_unite(resolver, found, declared));
}

/* Joins what the use's file brings into a namespace to `*own`, which that declares. Returns whether
 * there is any. */
static bool join_usings(struct resolver *resolver, const char *namespace,
                        const struct name_use *use, struct meaning *own)
{
    struct meaning meaning;
    if (!lookup_by_using(resolver, use, namespace, true, &meaning))
        return false;
    struct declarations seen = keep_included(resolver, use, own->found);
    /* Overloads from outside the tree cannot be compared with those in it. */
    if (seen.count && !meaning.found.count)
        meaning = (struct meaning){.certainty = LIKELY};
    meaning.found = declarations_unite(resolver, meaning.found, seen);
    *own = meaning;
    return true;
}

static bool is_nominated(struct resolver *resolver, struct declaration *declaration,
                         const struct name_use *use, const char *innermost)
{
    const char *owner =
        qualified_last_part(scope_name(resolver, naming_scope(resolver, declaration)));
    return *owner && namespace_is_nominated(resolver, use, innermost,
                                            resolver_intern(resolver, slice_of(owner)));
}

static bool have_one_owner(struct resolver *resolver, struct declarations list)
{
    FOREACH_DECLARATION (each, list)
        if (declaration_owner_name(resolver, each) !=
            declaration_owner_name(resolver, list.items[0]))
            return false;
    return true;
}

/* A name that no namespace around the use has may have been brought in: by `using namespace`, by a
 * `using` in some header, or by a macro that opens a namespace. */
static struct meaning lookup_in_any_namespace(struct resolver *resolver, const char *innermost,
                                              const struct name_use *use)
{
    struct declarations all = candidates_for(resolver, use, DEFINITIONS);
    if (!are_all_types(all))
        all = declarations_unite(resolver, all, candidates_for(resolver, use, DECLARATIONS));
    KEEP_DECLARATIONS(resolver, each, all, !*each->qualifier && each->kind != KIND_MACRO);
    struct declarations nominated = all;
    KEEP_DECLARATIONS(resolver, each, nominated, is_nominated(resolver, each, use, innermost));
    struct meaning meaning = choose_visible(resolver, use, nominated);
    if (meaning.found.count) {
        if (meaning.found.items[0]->kind != KIND_FUNCTION &&
            !have_one_owner(resolver, meaning.found))
            meaning.certainty = LIKELY;
        return meaning;
    }
    struct declarations included = keep_included(resolver, use, all);
    meaning = choose_visible(resolver, use, included.count ? included : all);
    bool may_be_standard = namespace_is_nominated(resolver, use, innermost,
                                                  resolver_intern(resolver, slice_of("std")));
    if (meaning.found.count &&
        (!included.count || may_be_standard || !have_one_owner(resolver, meaning.found)))
        meaning.certainty = LIKELY;
    return meaning;
}

/* Macros know no scope. One that is in sight stands beside what else the name may mean. */
static struct meaning with_macros(struct resolver *resolver, const struct name_use *use,
                                  struct meaning meaning)
{
    struct name_use as_macro = *use;
    as_macro.kinds &= BIT(KIND_MACRO);
    struct declarations macros = as_macro.kinds ? candidates_for(resolver, &as_macro, DEFINITIONS)
                                                : (struct declarations){0};
    if (meaning.found.count)
        macros = keep_included(resolver, use, macros);
    struct meaning chosen = choose_visible(resolver, &as_macro, macros);
    if (!chosen.found.count)
        return meaning;
    if (meaning.certainty == CERTAIN && meaning.found.count)
        chosen.found = declarations_unite(resolver, chosen.found, meaning.found);
    return chosen;
}

static bool are_all_further_down(struct declarations list, const struct name_use *use)
{
    FOREACH_DECLARATION (each, list)
        if (each->file != use->file || each->offset < use->offset)
            return false;
    return true;
}

/* Whether a namespace has a name by the time of a use, if only by a forward declaration. */
static bool is_declared_before(struct resolver *resolver, const char *namespace,
                               const struct name_use *use)
{
    struct declarations declared = candidates_for(resolver, use, DECLARATIONS);
    KEEP_DECLARATIONS(resolver, each, declared, is_in_namespace(resolver, each, namespace));
    return !are_all_further_down(declared, use);
}

static struct meaning lookup_in_cxx_namespaces(struct resolver *resolver, const char *innermost,
                                               const struct name_use *use)
{
    struct meaning likely = {0};
    for (const char *name = innermost;; name = without_last_part(resolver, name)) {
        struct meaning meaning = lookup_in_namespace(resolver, name, use);
        if (join_usings(resolver, name, use, &meaning))
            return meaning;
        if (meaning.found.count && meaning.certainty == CERTAIN &&
            (!are_all_further_down(meaning.found, use) || is_declared_before(resolver, name, use)))
            return meaning;
        likely = likely.found.count ? likely : meaning;
        if (!*name)
            break;
    }
    if (likely.found.count && likely.certainty == CERTAIN)
        return likely;
    struct meaning elsewhere = lookup_in_any_namespace(resolver, innermost, use);
    return likely.found.count && (elsewhere.certainty != CERTAIN || !elsewhere.found.count)
               ? likely
               : elsewhere;
}

static struct meaning lookup_in_c(struct resolver *resolver, const struct name_use *use)
{
    struct declarations own = file_name(resolver, use->file, use->name)->declarations;
    KEEP_DECLARATIONS(resolver, each, own, may_be_named(resolver, each, use));
    struct meaning meaning = choose_in_own_file(resolver, use, keep_innermost(resolver, use, own));
    if (meaning.found.count)
        return meaning;

    struct declarations all = candidates_for(resolver, use, DEFINITIONS);
    meaning = are_all_types(all) ? choose_visible(resolver, use, all) : (struct meaning){0};
    if (meaning.found.count && meaning.certainty == CERTAIN)
        return meaning;
    if (!all.count || (use->kinds & ~TAG_KINDS))
        all = declarations_unite(resolver, all, candidates_for(resolver, use, DECLARATIONS));
    KEEP_DECLARATIONS(resolver, each, all,
                      !file_is_cxx(each->file) || declaration_is_in_block(each) ||
                          each->kind == KIND_MACRO ||
                          is_in_namespace(resolver, each, resolver->empty));
    return choose_visible(resolver, use, all);
}

/* A name means the same throughout a C file, or a C++ function, unless the file itself declares it.
 */
static uintptr_t memo_key_of(struct resolver *resolver, const struct name_use *use)
{
    uint64_t place =
        file_name(resolver, use->file, use->name)->declarations.count ? use->offset + 1
        : file_is_cxx(use->file)
            ? source_function_at(file_source(resolver, use->file), use->offset).name_offset
            : 0;
    place |= file_is_cxx(use->file) ? (uint64_t)usings_before(resolver, use) << 32 : 0;
    return (uintptr_t)XXH3_64bits_withSeed(
        &(uint64_t[]){use->kinds, place, use->is_called, use->wants_only_type, use->is_brief},
        5 * sizeof(uint64_t), (uintptr_t)use->file);
}

struct remembered_meaning {
    struct meaning meaning;
    bool is_known;
};

struct meaning lookup_outside_classes(struct resolver *resolver, struct scope *scope,
                                      const struct name_use *use)
{
    static const char question;
    bool is_cxx = file_is_cxx(use->file);
    const char *innermost = is_cxx ? scope_name(resolver, scope) : NULL;
    struct meaning brought_in;
    if (is_cxx && lookup_by_using(resolver, use, NULL, true, &brought_in))
        return brought_in;

    struct remembered_meaning *known = resolver_memo(resolver, &question, use->name, innermost,
                                                     memo_key_of(resolver, use), sizeof *known);
    if (!known->is_known) {
        known->is_known = true; /* so that a name which depends on itself is unknown */
        known->meaning =
            is_cxx ? with_macros(resolver, use, lookup_in_cxx_namespaces(resolver, innermost, use))
                   : lookup_in_c(resolver, use);
    }
    return known->meaning;
}

struct meaning lookup_in_named_namespace(struct resolver *resolver, const char *name,
                                         const struct name_use *use)
{
    static const char question;
    struct remembered_meaning *known = resolver_memo(resolver, &question, use->name, name,
                                                     memo_key_of(resolver, use), sizeof *known);
    if (known->is_known)
        return known->meaning;
    known->is_known = true;
    struct meaning meaning = lookup_in_namespace(resolver, name, use);
    if (join_usings(resolver, name, use, &meaning))
        return known->meaning = meaning;
    /* A tree may hold a copy of the standard library, which its own code does not use. */
    if (strcmp(name, "std") == 0 && !keep_included(resolver, use, meaning.found).count)
        meaning = (struct meaning){.type = library_type(resolver, name, use->name)};
    else if (!meaning.found.count && *name)
        meaning = lookup_in_any_namespace(resolver, name, use);
    else if (!*name)
        meaning = with_macros(resolver, use, meaning);
    return known->meaning = meaning;
}
