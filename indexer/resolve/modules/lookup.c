/* What a word means, by its place: in a clause, after an owner, or alone in its scopes. */
#include "resolve/modules/modules.h"

#include "util/path.h"

static const struct referent outside = {.is_known = true};

static struct referent referent_of_module(const struct module *module)
{
    return (struct referent){.is_known = module != NULL, .module = module};
}

static bool names_modules_by_text(const struct code_file *file)
{
    return file_rule(file)->style != IMPORT_BY_PACKAGE && file_rule(file)->style != IMPORT_BY_CRATE;
}

struct referent clause_module(struct resolver *resolver, const struct file_clause *clause)
{
    const struct file_clause *from = clause->from;
    if (!from)
        return (struct referent){0};
    if (!names_modules_by_text(from->file))
        return referent_at(resolver, from->file, from->last);
    const struct module *module = module_named(resolver, from->file, from->text);
    /* What a relative path misses is more likely generated than another project's. */
    return module || *from->text == '.' ? referent_of_module(module) : outside;
}

/* A module may be one function or class, as after `module.exports = Table`. */
static struct referent with_value(struct resolver *resolver, struct referent whole)
{
    struct code_file *file = whole.module ? whole.module->file : NULL;
    struct file_clause *value = file ? clauses_of_kind(resolver, file, CLAUSE_EXPORT_VALUE) : NULL;
    if (!value)
        return whole;
    whole.found = clause_referent(resolver, value).found;
    KEEP_DECLARATIONS(resolver, each, whole.found, each->kind != KIND_VARIABLE);
    return whole;
}

static struct referent default_export(struct resolver *resolver, const struct file_clause *clause)
{
    struct referent module = clause_module(resolver, clause);
    struct referent stated =
        member_of(resolver, module, resolver_intern(resolver, slice_of("default")), clause->file);
    return stated.is_known ? stated : with_value(resolver, module);
}

struct referent clause_referent(struct resolver *resolver, struct file_clause *clause)
{
    if (clause->is_being_followed)
        return (struct referent){0};
    clause->is_being_followed = true;
    bool is_module = clause->kind == CLAUSE_IMPORT_MODULE || clause->kind == CLAUSE_EXPORT_MODULE;
    struct referent referent = is_module ? with_value(resolver, clause_module(resolver, clause))
                               : clause->kind == CLAUSE_IMPORT_DEFAULT
                                   ? default_export(resolver, clause)
                                   : referent_at(resolver, clause->file, clause->last);
    clause->is_being_followed = false;
    return referent;
}

/* The other files of the file's own package. */
static struct referent in_own_package(struct resolver *resolver, struct code_file *file,
                                      const char *name)
{
    struct module own = {.folder = resolver_intern(resolver, path_folder(file->indexed.path)),
                         .package = file_package(resolver, file),
                         .rule = file_rule(file)};
    struct referent found = member_of(resolver, referent_of_module(&own), name, file);
    return found.found.count ? found : (struct referent){0};
}

/* A Go package need not be named as its folder is. */
static struct referent package_called(struct resolver *resolver, struct code_file *file,
                                      const char *name)
{
    for (const struct file_clause *clause = clauses_of_kind(resolver, file, CLAUSE_IMPORT_MODULE);
         clause; clause = clause->next_of_kind) {
        struct referent named = clause_module(resolver, clause);
        if (!clause->last.text && named.module && folder_package(resolver, named.module) == name)
            return named;
    }
    return outside;
}

static struct referent other_crate(struct resolver *resolver, struct code_file *file,
                                   struct written_word word)
{
    if (!slice_starts_with(text_after(resolver, file, word.offset + (uint32_t)strlen(word.text)),
                           slice_of("::")) &&
        !clause_with_word(resolver, file, word.offset))
        return (struct referent){0};
    struct referent crate = referent_of_module(crate_named(resolver, file, word.text));
    if (crate.is_known)
        return crate;
    /* In the 2015 edition, a `use` starts at the root. Elsewhere a macro may have imported it. */
    if (clause_with_word(resolver, file, word.offset)) {
        const struct module *root = crate_root(resolver, crate_module_at(resolver, file, NULL));
        crate = member_of(resolver, referent_of_module(root), word.text, file);
        return crate.is_known ? crate : outside;
    }
    return g_strv_contains((const char *const[]){"std", "core", "alloc", NULL}, word.text) ? outside
                                                                                           : crate;
}

/* What is left when no scope of the file has the name. */
static struct referent beyond_file(struct resolver *resolver, struct code_file *file,
                                   struct written_word word)
{
    const struct import_rule *rule = file_rule(file);
    if (rule->style == IMPORT_BY_CRATE)
        return other_crate(resolver, file, word);
    if (rule->style == IMPORT_BY_FOLDER)
        return package_called(resolver, file, word.text);
    if (rule->style == IMPORT_BY_PACKAGE && g_ascii_islower(*word.text))
        return (struct referent){
            .module = module_new(resolver, (struct module){.package = word.text, .rule = rule})};
    /* A constant may be inherited, by a class with no name. */
    bool may_be_inherited =
        rule->style == IMPORT_BY_PACKAGE && !strpbrk(word.text, "abcdefghijklmnopqrstuvwxyz");
    return rule->has_globals || may_be_inherited ? (struct referent){0} : outside;
}

static struct referent with_overrides(struct resolver *resolver, struct referent member)
{
    member.overrides = overrides_of(resolver, member.found);
    return member;
}

static struct referent look_up(struct resolver *resolver, struct code_file *file,
                               struct written_word word, const struct hit *hit)
{
    enum import_style style = file_rule(file)->style;
    bool has_packages = style == IMPORT_BY_PACKAGE || style == IMPORT_BY_FOLDER;
    const struct file_clause *clause = clause_with_word(resolver, file, word.offset);
    struct scope *scope = scope_at(resolver, file, word.offset);
    if (scope && clause && clause->kind == CLAUSE_BASE)
        scope = scope->outer;
    /* The analysis gives a use its kind if the file's own scopes define it. */
    bool is_own = !file_rule(file)->has_globals || (hit && hit->kind != KIND_UNKNOWN);
    struct referent found = {0};
    /* Not all braces make a block, and JavaScript lifts a `var` out of one, and perhaps a function.
     */
    struct referent in_other_block = {0};
    for (struct scope *innermost = scope;; scope = scope->outer) {
        if (scope_is_record(scope) && style == IMPORT_BY_PACKAGE) {
            found = member_of_class(resolver, scope, word.text);
            if (found.found.count && found.found.items[0]->kind == KIND_FUNCTION)
                found = with_overrides(resolver, found);
        } else if (scope_is_record(scope) ? scope == innermost && hit && hit->kind != KIND_UNKNOWN
                                          : !scope_is_container(resolver, scope)) {
            found = bound_in(resolver, file, scope, word.text, word.offset, is_own);
            if (!found.is_known && !in_other_block.is_known && scope &&
                scope->kind == KIND_FUNCTION)
                in_other_block = bound_in(resolver, file, scope, word.text, NONE, is_own);
            if (!found.is_known && !scope && has_packages)
                found = in_own_package(resolver, file, word.text);
            if (!found.is_known)
                found =
                    brought_into(resolver, file, scope, word.text, word.offset, CLAUSE_IMPORT_ALL);
        }
        bool ends_module = !scope || (style == IMPORT_BY_CRATE && scope->kind == KIND_NAMESPACE &&
                                      !scope_is_container(resolver, scope));
        if (found.is_known && in_other_block.found.count && style == IMPORT_BY_PATH) {
            found = referents_unite(resolver, found, in_other_block);
            found.is_unsure = true;
        }
        if (found.is_known || ends_module)
            return found.is_known            ? found
                   : in_other_block.is_known ? in_other_block
                                             : beyond_file(resolver, file, word);
    }
}

/* `name` as a member of `this`, `self` or `Self`; or of `super`, with `is_inherited`. */
static struct referent member_of_own_class(struct resolver *resolver, struct code_file *file,
                                           struct written_word member, bool is_inherited)
{
    for (struct scope *scope = scope_at(resolver, file, member.offset); scope;
         scope = scope->outer) {
        if (is_inherited && scope_is_record(scope))
            return member_of_bases(resolver, scope, member.text);
        if (scope_is_record(scope))
            return with_overrides(resolver, member_of_class(resolver, scope, member.text));
        /* In JavaScript, only an arrow function keeps the `this` of the function around it. */
        if (file_rule(file)->style == IMPORT_BY_PATH && scope->outer &&
            scope->outer->kind == KIND_FUNCTION && !*scope->qualifier &&
            slice_starts_with(
                text_after(resolver, file, scope->name_offset + (uint32_t)strlen(scope->name)),
                slice_of("(")))
            break;
        struct written_word type = {scope->name, scope->name_offset};
        if (scope_is_container(resolver, scope))
            return member_of(resolver,
                             referent_of(resolver, referent_at(resolver, file, type).found),
                             member.text, file);
        if (*scope->qualifier) { /* function Table:grow() */
            struct declarations own = file_name(resolver, file, member.text)->declarations;
            KEEP_DECLARATIONS(resolver, each, own, each->qualifier == scope->qualifier);
            return (struct referent){own.count > 0, true, own, .module = NULL};
        }
    }
    return (struct referent){0};
}

static struct referent selected_from(struct resolver *resolver, struct code_file *file,
                                     struct written_word owner, struct written_word member)
{
    static const char *const own[] = {"this", "self", "Self", "cls", NULL};
    if (!owner.text)
        return (struct referent){0};
    bool is_path =
        file_rule(file)->style == IMPORT_BY_CRATE &&
        slice_starts_with(text_after(resolver, file, owner.offset + (uint32_t)strlen(owner.text)),
                          slice_of("::"));
    bool is_super = strcmp(owner.text, "super") == 0;
    struct written_word before;
    if ((is_super || g_strv_contains(own, owner.text)) && (!is_path || *owner.text == 'S') &&
        !is_selected(resolver, file, owner.offset, &before))
        return member_of_own_class(resolver, file, member, is_super);
    if (file_rule(file)->style == IMPORT_BY_CRATE && !is_path)
        return (struct referent){0};
    return member_of(resolver, referent_at(resolver, file, owner), member.text, file);
}

/* Rust's words for the modules around a place. */
static struct referent module_by_keyword(struct resolver *resolver, struct code_file *file,
                                         struct written_word word)
{
    const struct module *own =
        crate_module_at(resolver, file, scope_at(resolver, file, word.offset));
    return referent_of_module(strcmp(word.text, "self") == 0    ? own
                              : strcmp(word.text, "super") == 0 ? crate_parent(resolver, own)
                                                                : crate_root(resolver, own));
}

/* A definition, with the others of its name in its scope; or what is imported into it. */
static struct referent defined_at(struct resolver *resolver, struct code_file *file,
                                  struct written_word word)
{
    struct declaration *own = declaration_at(resolver, file, word.text, word.offset);
    if (!own)
        return (struct referent){0};
    struct file_clause *clause = import_into(resolver, file, word.text, word.offset);
    struct referent imported = clause ? clause_referent(resolver, clause) : (struct referent){0};
    if (imported.found.count)
        return imported;
    struct declarations all = file_name(resolver, file, word.text)->declarations;
    KEEP_DECLARATIONS(resolver, each, all,
                      each->scope == own->scope && each->qualifier == own->qualifier);
    struct referent defined =
        referent_of(resolver, own->is_local ? declarations_of_one(resolver, own) : all);
    defined.module = imported.module ? imported.module : defined.module;
    return defined;
}

static struct referent word_referent(struct resolver *resolver, struct code_file *file,
                                     struct written_word word)
{
    const struct hit *hit = file_hit_at(resolver, file, word.text, word.offset);
    struct file_clause *aliased = clause_with_alias(resolver, file, word.offset);
    const struct file_clause *clause = clause_with_word(resolver, file, word.offset);
    if (aliased && !aliased->is_being_followed && (!hit || hit->role == ROLE_REF))
        return clause_referent(resolver, aliased);
    if (clause && (clause->kind == CLAUSE_PACKAGE ||
                   (clause->kind == CLAUSE_FROM && names_modules_by_text(file))))
        return outside;
    bool is_head = clause && clause->start == word.offset;
    if (is_head && clause->from)
        return member_of(resolver, clause_module(resolver, clause), word.text, file);
    if (hit && (hit->binding != NONE || hit->role != ROLE_REF))
        return defined_at(
            resolver, file,
            (struct written_word){word.text, hit->binding != NONE ? hit->binding : word.offset});
    struct written_word owner;
    if (is_selected(resolver, file, word.offset, &owner))
        return selected_from(resolver, file, owner, word);
    enum import_style style = file_rule(file)->style;
    if (style == IMPORT_BY_CRATE &&
        g_strv_contains((const char *const[]){"self", "super", "crate", NULL}, word.text))
        return module_by_keyword(resolver, file, word);
    if (style == IMPORT_BY_PACKAGE && is_head && clause->kind != CLAUSE_BASE)
        return beyond_file(resolver, file, word);
    return hit ? look_up(resolver, file, word, hit) : (struct referent){0};
}

struct referent referent_at(struct resolver *resolver, struct code_file *file,
                            struct written_word word)
{
    if (!word.text || !resolver_enter(resolver))
        return (struct referent){0};
    struct referent referent = word_referent(resolver, file, word);
    resolver_leave(resolver);
    return referent;
}
