/* The names in a module or a class. */
#include "resolve/modules/modules.h"

#include "util/path.h"

/* Past this many methods of one name, any whose class has a base is taken for an override. */
enum { OVERRIDES_CHECKED_MAX = 100 };

static const struct referent outside = {.is_known = true};

struct referent referent_of(struct resolver *resolver, struct declarations found)
{
    struct referent referent = {.is_known = found.count > 0, .found = found};
    FOREACH_DECLARATION (each, found) {
        if (each->kind != KIND_NAMESPACE || referent.module)
            continue;
        const struct import_rule *rule = file_rule(each->file);
        if (rule->style == IMPORT_BY_CRATE)
            referent.module = crate_child(resolver, each);
    }
    return referent;
}

struct referent referents_unite(struct resolver *resolver, struct referent a, struct referent b)
{
    return (struct referent){a.is_known || b.is_known, a.is_unsure || b.is_unsure,
                             declarations_unite(resolver, a.found, b.found),
                             declarations_unite(resolver, a.overrides, b.overrides),
                             a.module ? a.module : b.module};
}

static struct declarations declared_in(struct resolver *resolver, struct code_file *file,
                                       const struct scope *scope, const char *name)
{
    struct declarations own = file_name(resolver, file, name)->declarations;
    KEEP_DECLARATIONS(resolver, each, own, each->scope == scope && !*each->qualifier);
    return own;
}

/* Whether a use is in the block that holds `offset`. Python and Lua have no
 * blocks in braces. */
static bool is_in_same_block(struct resolver *resolver, const struct scope *scope, uint32_t offset,
                             uint32_t use_offset)
{
    return use_offset == NONE || !scope || scope->kind != KIND_FUNCTION ||
           file_rule(scope->file)->style == IMPORT_BY_DOTS ||
           block_reaches(resolver, scope, offset, use_offset);
}

static bool clause_reaches(struct resolver *resolver, const struct file_clause *clause,
                           const struct scope *scope, uint32_t use_offset)
{
    const struct file_clause *outermost = clause;
    while (outermost->from)
        outermost = outermost->from;
    return clause->scope == scope &&
           is_in_same_block(resolver, scope, outermost->start, use_offset);
}

/* What the clauses of one sort that bind `name` in `scope` stand for. */
static struct referent follow_clauses(struct resolver *resolver, struct code_file *file,
                                      const struct scope *scope, const char *name,
                                      uint32_t use_offset,
                                      bool (*is_wanted)(const struct file_clause *))
{
    struct referent all = {0};
    for (struct file_clause *clause = clauses_binding(resolver, file, name); clause;
         clause = clause->next_of_name)
        if (is_wanted(clause) && clause_reaches(resolver, clause, scope, use_offset))
            all = referents_unite(resolver, all, clause_referent(resolver, clause));
    return all;
}

struct referent bound_in(struct resolver *resolver, struct code_file *file, struct scope *scope,
                         const char *name, uint32_t use_offset, bool includes_definitions)
{
    struct referent imported =
        follow_clauses(resolver, file, scope, name, use_offset, clause_is_import);
    if (imported.is_known && !includes_definitions)
        return imported;
    struct declarations own = declared_in(resolver, file, scope, name);
    struct written_word owner;
    /* Java's methods also see the fields of a class with no name. */
    bool has_members = scope_is_record(scope) ||
                       (scope && use_offset != NONE && file_rule(file)->style == IMPORT_BY_PACKAGE);
    KEEP_DECLARATIONS(
        resolver, each, own,
        (each->kind != KIND_MEMBER || has_members) &&
            is_in_same_block(resolver, scope, each->offset, use_offset) &&
            !(each->kind == KIND_NAMESPACE && each->role == ROLE_DECL) &&
            !(imported.found.count && import_into(resolver, file, name, each->offset)) &&
            !(file_rule(file)->has_globals && is_selected(resolver, file, each->offset, &owner)));
    return referents_unite(resolver, referent_of(resolver, own), imported);
}

/* As member_of, but unknown where the owner is outside the tree. */
static struct referent member_in_tree(struct resolver *resolver, struct referent owner,
                                      const char *name, struct code_file *from)
{
    return referent_is_outside(owner) ? (struct referent){0}
                                      : member_of(resolver, owner, name, from);
}

static bool has_name(struct resolver *resolver, struct code_file *file, const char *name)
{
    return file_name(resolver, file, resolver_intern(resolver, slice_of(name)))->count > 0;
}

/* Python's wildcard leaves out a name with a leading underscore, unless `__all__` may list it. */
static bool is_hidden_from_wildcard(struct resolver *resolver, struct referent owner,
                                    const char *name)
{
    return *name == '_' && owner.module && owner.module->file &&
           owner.module->rule->style == IMPORT_BY_DOTS &&
           !has_name(resolver, owner.module->file, "__all__");
}

struct referent brought_into(struct resolver *resolver, struct code_file *file, struct scope *scope,
                             const char *name, uint32_t use_offset,
                             enum module_clause_kind wildcard)
{
    struct referent all = {0};
    for (struct file_clause *clause = clauses_of_kind(resolver, file, wildcard); clause;
         clause = clause->next_of_kind) {
        if (!clause_reaches(resolver, clause, scope, use_offset) || clause->is_being_followed)
            continue;
        clause->is_being_followed = true;
        struct referent owner = clause_module(resolver, clause);
        struct referent one = is_hidden_from_wildcard(resolver, owner, name)
                                  ? (struct referent){0}
                                  : member_in_tree(resolver, owner, name, file);
        clause->is_being_followed = false;
        /* Java takes any name for a package. Of Python's wildcards, the last holds. */
        if (one.found.count || (one.is_known && !all.is_known && !*file_package(resolver, file) &&
                                file_rule(file)->style != IMPORT_BY_PACKAGE))
            all = file_rule(file)->style == IMPORT_BY_DOTS ? one
                                                           : referents_unite(resolver, all, one);
    }
    return all;
}

/* An ECMAScript module does, unlike one of CommonJS, a namespace or a file of declarations. */
static bool lists_all_exports(struct resolver *resolver, const struct module *module)
{
    return module->rule->style == IMPORT_BY_PATH && !module->scope &&
           !strstr(module->file->indexed.path, ".d.") &&
           !has_name(resolver, module->file, "exports");
}

static struct referent member_of_file(struct resolver *resolver, const struct module *module,
                                      const char *name)
{
    struct code_file *file = module->file;
    bool states_exports = module->rule->has_globals;
    struct referent member =
        follow_clauses(resolver, file, module->scope, name, NONE, clause_is_export);
    if (!member.is_known && !states_exports)
        member = bound_in(resolver, file, module->scope, name, NONE, true);
    if (!member.is_known && strcmp(name, "default") != 0)
        member = brought_into(resolver, file, module->scope, name, NONE,
                              states_exports ? CLAUSE_EXPORT_ALL : CLAUSE_IMPORT_ALL);
    for (struct file_clause *value = clauses_of_kind(resolver, file, CLAUSE_EXPORT_VALUE);
         value && !member.is_known && !module->scope; value = value->next_of_kind)
        member = member_in_tree(resolver, clause_referent(resolver, value), name, file);
    if (member.is_known || !states_exports || lists_all_exports(resolver, module))
        return member;
    /* `exports.f = function ...`, a field of what the file returns, or a file of declarations. */
    struct declarations own = declared_in(resolver, file, module->scope, name);
    KEEP_DECLARATIONS(resolver, each, own, !is_declared_local(resolver, each));
    return own.count ? referent_of(resolver, own)
                     : follow_clauses(resolver, file, module->scope, name, NONE, clause_is_import);
}

/* Of copies of a class or package, as in two modules of one build, the nearest. */
static struct referent choose_nearest(struct resolver *resolver, struct declarations list,
                                      const struct code_file *from)
{
    if (!list.count)
        return (struct referent){0};
    const struct code_file *nearest = list.items[0]->file;
    FOREACH_DECLARATION (each, list)
        if (path_compare_nearness(each->file->indexed.path, nearest->indexed.path,
                                  from->indexed.path) < 0)
            nearest = each->file;
    struct referent referent = {.is_known = true, .found = list};
    KEEP_DECLARATIONS(resolver, each, referent.found, each->file == nearest);
    FOREACH_DECLARATION (each, list)
        referent.is_unsure |= each->file != nearest &&
                              path_shared_bytes(each->file->indexed.path, from->indexed.path) ==
                                  path_shared_bytes(nearest->indexed.path, from->indexed.path);
    referent.overrides = referent.is_unsure ? list : referent.overrides;
    return referent;
}

static struct referent member_of_package(struct resolver *resolver, const struct module *module,
                                         const char *name, const struct code_file *from)
{
    if (g_ascii_islower(*name)) {
        g_autofree char *inner =
            g_strconcat(module->package, *module->package ? "." : "", name, NULL);
        struct module package = {.package = resolver_intern(resolver, slice_of(inner)),
                                 .rule = module->rule};
        return (struct referent){.module = module_new(resolver, package)};
    }
    struct declarations types = declarations_named(resolver, name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, types,
                      file_rule(each->file)->family == module->rule->family && !each->scope &&
                          file_package(resolver, each->file) == module->package);
    return types.count ? choose_nearest(resolver, types, from) : outside;
}

/* Go's: those outside functions and types, in the files of one package. */
static struct declarations declared_in_folder(struct resolver *resolver, const char *folder,
                                              const char *name, const char *qualifier,
                                              struct code_file *from)
{
    struct declarations list = declarations_in_folder(resolver, name, folder);
    KEEP_DECLARATIONS(resolver, each, list,
                      each->file->language == from->language && !each->scope &&
                          each->qualifier == qualifier && each->kind != KIND_NAMESPACE &&
                          each->kind != KIND_MEMBER);
    return list;
}

static struct referent member_of_folder(struct resolver *resolver, const struct module *module,
                                        const char *name, struct code_file *from)
{
    const char *package = module->package ? module->package : folder_package(resolver, module);
    struct declarations list =
        declared_in_folder(resolver, module->folder, name, resolver->empty, from);
    KEEP_DECLARATIONS(resolver, each, list, file_package(resolver, each->file) == package);
    return referent_of(resolver, list);
}

static struct referent member_of_c(struct resolver *resolver, const char *name,
                                   const struct code_file *from)
{
    static const char *const tags[] = {"struct_", "union_", "enum_"};
    bool is_tag = false;
    for (size_t i = 0; i < G_N_ELEMENTS(tags) && !is_tag; i++)
        if ((is_tag = g_str_has_prefix(name, tags[i])))
            name = resolver_intern(resolver, slice_of(name + strlen(tags[i])));
    struct declarations list = c_symbols_named(resolver, name, from, true);
    KEEP_DECLARATIONS(resolver, each, list, ((BIT(each->kind) & TAG_KINDS) != 0) == is_tag);
    return list.count ? choose_nearest(resolver, list, from) : outside;
}

static struct referent member_of_module(struct resolver *resolver, const struct module *module,
                                        const char *name, struct code_file *from)
{
    enum import_style style = module->rule->style;
    if (module->is_c)
        return member_of_c(resolver, name, from);
    if (style == IMPORT_BY_PACKAGE)
        return member_of_package(resolver, module, name, from);
    if (style == IMPORT_BY_FOLDER)
        return member_of_folder(resolver, module, name, from);
    if (style == IMPORT_BY_CRATE && (strcmp(name, "self") == 0 || strcmp(name, "super") == 0)) {
        module = name[1] == 'e' ? module : crate_parent(resolver, module);
        return (struct referent){.is_known = module != NULL, .module = module};
    }
    struct referent member =
        module->file ? member_of_file(resolver, module, name) : (struct referent){0};
    if (style == IMPORT_BY_DOTS && !member.module && !module->rule->has_globals)
        member.module = submodule(resolver, module, name);
    member.is_known |= member.module != NULL;
    member.is_unsure |= module->is_guessed;
    return member;
}

struct referent member_of_bases(struct resolver *resolver, struct scope *class, const char *name)
{
    struct referent member = {0};
    for (struct file_clause *base = clauses_of_kind(resolver, class->file, CLAUSE_BASE);
         base && !member.is_known; base = base->next_of_kind) {
        if (base->scope != class || base->is_being_followed)
            continue;
        struct referent named = clause_referent(resolver, base);
        base->is_being_followed = true;
        member = named.found.count ? member_of(resolver, named, name, class->file) : member;
        base->is_being_followed = false;
    }
    return member;
}

struct referent member_of_class(struct resolver *resolver, struct scope *class, const char *name)
{
    struct declarations own = declared_in(resolver, class->file, class, name);
    KEEP_DECLARATIONS(resolver, each, own, !declaration_is_constructor(each));
    return own.count ? referent_of(resolver, own) : member_of_bases(resolver, class, name);
}

/* Those of the `impl` blocks for a type, wherever they are. */
static struct declarations added_to(struct resolver *resolver, const struct declaration *type,
                                    const char *name)
{
    struct declarations list = declarations_named(resolver, name, MEMBER_DEFINITIONS, type->name);
    KEEP_DECLARATIONS(
        resolver, each, list,
        each->file->language == type->file->language && each->scope &&
            each->scope->name == type->name && scope_is_container(resolver, each->scope) &&
            declarations_have(
                referent_at(resolver, each->file,
                            (struct written_word){type->name, each->scope->name_offset})
                    .found,
                type));
    return list;
}

static struct referent member_of_definition(struct resolver *resolver, struct declaration *owner,
                                            const char *name)
{
    const struct import_rule *rule = file_rule(owner->file);
    if (rule->style == IMPORT_BY_NOTHING)
        return (struct referent){0};
    if (owner->kind == KIND_NAMESPACE)
        return owner->body && rule->style != IMPORT_BY_CRATE
                   ? member_of_file(resolver,
                                    &(struct module){owner->file, owner->body, .rule = rule}, name)
                   : (struct referent){0};
    /* Methods that are written outside their type: Go's, `T.prototype.f` and Lua's `M.f`. */
    struct declarations apart = file_name(resolver, owner->file, name)->declarations;
    KEEP_DECLARATIONS(resolver, each, apart, each->qualifier == owner->name);
    bool is_type = BIT(owner->kind) & (TYPE_KINDS | BIT(KIND_TRAIT));
    if (is_type && rule->style == IMPORT_BY_CRATE)
        apart = added_to(resolver, owner, name);
    if (is_type && rule->style == IMPORT_BY_FOLDER)
        apart = declared_in_folder(
            resolver, resolver_intern(resolver, path_folder(owner->file->indexed.path)), name,
            owner->name, owner->file);
    if (apart.count && (is_type || rule->has_globals))
        return referent_of(resolver, apart);
    return scope_is_record(owner->body) ? member_of_class(resolver, owner->body, name)
                                        : (struct referent){0};
}

struct referent member_of(struct resolver *resolver, struct referent owner, const char *name,
                          struct code_file *from)
{
    if (referent_is_outside(owner))
        return owner;
    struct referent member = {0};
    if (!resolver_enter(resolver))
        return member;
    FOREACH_DECLARATION (each, owner.found)
        member = referents_unite(resolver, member, member_of_definition(resolver, each, name));
    if (!member.is_known && owner.module)
        member = member_of_module(resolver, owner.module, name, from);
    resolver_leave(resolver);
    member.is_unsure |= owner.is_unsure;
    return member;
}

static bool has_base(struct resolver *resolver, const struct scope *class)
{
    for (const struct file_clause *base = clauses_of_kind(resolver, class->file, CLAUSE_BASE); base;
         base = base->next_of_kind)
        if (base->scope == class)
            return true;
    return false;
}

static bool overrides(struct resolver *resolver, const struct declaration *method,
                      const struct declaration *wanted)
{
    if (!resolver_enter(resolver))
        return true;
    struct declarations above = scope_is_record(method->scope)
                                    ? member_of_bases(resolver, method->scope, method->name).found
                                    : (struct declarations){0};
    bool does = declarations_have(above, wanted) ||
                (above.count && overrides(resolver, above.items[0], wanted));
    resolver_leave(resolver);
    return does;
}

struct declarations overrides_of(struct resolver *resolver, struct declarations found)
{
    if (!found.count || !scope_is_record(found.items[0]->scope))
        return (struct declarations){0};
    const struct declaration *method = found.items[0];
    struct declarations all = declarations_named(resolver, method->name, MEMBER_DEFINITIONS, NULL);
    KEEP_DECLARATIONS(resolver, each, all,
                      file_rule(each->file)->family == file_rule(method->file)->family &&
                          scope_is_record(each->scope) && each->scope != method->scope &&
                          has_base(resolver, each->scope));
    if (all.count <= OVERRIDES_CHECKED_MAX)
        KEEP_DECLARATIONS(resolver, each, all, overrides(resolver, each, method));
    return all;
}

struct declarations c_symbols_named(struct resolver *resolver, const char *name,
                                    const struct code_file *from, bool includes_headers)
{
    struct declarations list = declarations_named(resolver, name, DEFINITIONS, NULL);
    KEEP_DECLARATIONS(
        resolver, each, list,
        (language_is_c_family(each->file->language) || each->file->language == LANGUAGE_ASSEMBLY) &&
            (!each->scope || each->kind == KIND_ENUMERATOR) && !*each->qualifier &&
            ((includes_headers && path_is_header(each->file->indexed.path)) ||
             !declaration_is_internal(resolver, each)));
    if (!list.count) {
        list = declarations_named(resolver, name, DECLARATIONS, NULL);
        KEEP_DECLARATIONS(resolver, each, list,
                          includes_headers && language_is_c_family(each->file->language) &&
                              !each->scope);
    }
    PREFER_DECLARATIONS(
        resolver, each, list,
        slice_starts_with(slice_of(each->file->indexed.path), path_folder(from->indexed.path)));
    return list;
}
