/* Symbols that the linker joins: C's with assembly's, Rust's `extern "C"`, and cgo's //export. */
#include "resolve/bridges/bridges.h"

#include "facts/kconfig.h"

static bool is_native(const struct declaration *declaration)
{
    enum language language = declaration->file->language;
    return (language_is_c_family(language) || language == LANGUAGE_ASSEMBLY) &&
           (declaration->kind == KIND_FUNCTION || declaration->kind == KIND_VARIABLE);
}

static bool is_java(const struct declaration *declaration)
{
    return file_rule(declaration->file)->style == IMPORT_BY_PACKAGE;
}

static bool has_plain_symbol(struct resolver *resolver, struct declaration *declaration)
{
    return is_native(declaration)
               ? !declaration->scope && !*declaration->qualifier &&
                     !declaration_is_internal(resolver, declaration)
               : !is_java(declaration) && declaration_is_foreign(resolver, declaration);
}

static struct declarations plain_symbols(struct resolver *resolver, const char *name,
                                         enum name_search search, bool in_native_code)
{
    struct declarations list = declarations_named(resolver, name, search, NULL);
    KEEP_DECLARATIONS(resolver, each, list,
                      is_native(each) == in_native_code && has_plain_symbol(resolver, each));
    return list;
}

/* Mach-O and 32-bit Windows put an underscore before each name of C. */
static struct declarations underscored_labels(struct resolver *resolver, const char *name)
{
    g_autofree char *label = g_strconcat("_", name, NULL);
    struct declarations list =
        plain_symbols(resolver, resolver_intern(resolver, slice_of(label)), DEFINITIONS, true);
    KEEP_DECLARATIONS(resolver, each, list, each->file->language == LANGUAGE_ASSEMBLY);
    /* Then C has both names, as it has exit and _exit. */
    return list.count && plain_symbols(resolver, list.items[0]->name, DECLARATIONS, true).count
               ? (struct declarations){0}
               : list;
}

static struct declarations defined_elsewhere(struct resolver *resolver,
                                             struct declaration *declaration)
{
    if (declaration->kind == KIND_COMPATIBLE) {
        struct declarations found = meaning_of_compatible(resolver, declaration->name).found;
        KEEP_DECLARATIONS(resolver, each, found, each->role == ROLE_DEF);
        return found;
    }
    if (is_java(declaration))
        return declaration_is_foreign(resolver, declaration) ? jni_functions(resolver, declaration)
                                                             : (struct declarations){0};
    if (file_rule(declaration->file)->style == IMPORT_BY_PATH) { /* TypeScript's overloads */
        struct declarations own =
            file_name(resolver, declaration->file, declaration->name)->declarations;
        KEEP_DECLARATIONS(resolver, each, own,
                          each->role == ROLE_DEF && each->kind == declaration->kind &&
                              each->scope == declaration->scope);
        return own;
    }
    if (!has_plain_symbol(resolver, declaration))
        return (struct declarations){0};
    struct declarations found = plain_symbols(resolver, declaration->name, DEFINITIONS, false);
    if (!is_native(declaration))
        found = declarations_unite(
            resolver, found,
            c_symbols_named(resolver, declaration->name, declaration->file, false));
    if (!found.count)
        found = underscored_labels(resolver, declaration->name);
    return found.count ? found : labels_behind_prefix(resolver, declaration->name);
}

struct declarations linked_definitions(struct resolver *resolver, struct declaration *declaration)
{
    static const char question;
    struct declarations own = definitions_of(resolver, declaration);
    if (own.count)
        return own;
    struct {
        bool is_sought;
        struct declarations found;
    } *known = resolver_memo(resolver, &question, declaration, NULL, 0, sizeof *known);
    if (!known->is_sought)
        known->found = defined_elsewhere(resolver, declaration);
    known->is_sought = true;
    return known->found;
}

struct declarations linked_declarations(struct resolver *resolver, struct declaration *definition)
{
    struct declarations found = {0};
    if (definition->role != ROLE_DEF || definition->is_local)
        return found;
    if (has_plain_symbol(resolver, definition) && definition->file->language == LANGUAGE_ASSEMBLY &&
        *definition->name == '_')
        found = plain_symbols(resolver, resolver_intern(resolver, slice_of(definition->name + 1)),
                              DECLARATIONS, true);
    else
        found = declared_with_prefix(resolver, definition);
    KEEP_DECLARATIONS(resolver, each, found,
                      declarations_have(linked_definitions(resolver, each), definition));
    return is_native(definition) && definition->kind == KIND_FUNCTION
               ? declarations_unite(resolver, found, jni_methods(resolver, definition))
               : found;
}

struct declarations underscored_symbols(struct resolver *resolver, const char *name)
{
    if (*name != '_' || !name[1])
        return (struct declarations){0};
    struct declarations list =
        plain_symbols(resolver, resolver_intern(resolver, slice_of(name + 1)), DEFINITIONS, true);
    KEEP_DECLARATIONS(resolver, each, list, language_is_c_family(each->file->language));
    return list;
}

const char *linked_spelling(struct resolver *resolver, struct declaration *declaration)
{
    bool is_option = declaration->kind == KIND_OPTION, is_tag = BIT(declaration->kind) & TAG_KINDS;
    if (!is_option && (!language_is_c_family(declaration->file->language) ||
                       (!is_tag && !has_plain_symbol(resolver, declaration))))
        return NULL;
    g_autofree char *text = is_option ? g_strconcat(declaration->name, OPTION_MODULE_SUFFIX, NULL)
                                      : g_strconcat(is_tag ? kind_name(declaration->kind) : "", "_",
                                                    declaration->name, NULL);
    const char *spelling = resolver_intern(resolver, slice_of(text));
    VECTOR_FOREACH (const struct indexed_file, file, files_with(resolver, spelling, WORD_NAME))
        if (is_option || (is_tag ? import_rule_of(file->language)->style == IMPORT_BY_FOLDER
                                 : file->language == LANGUAGE_ASSEMBLY))
            return spelling;
    return NULL;
}

uint64_t linked_languages(void)
{
    uint64_t set = BIT(LANGUAGE_C);
    for (enum language language = 0; language < language_count; language++) {
        enum import_style style = import_rule_of(language)->style;
        set |= style == IMPORT_BY_CRATE || style == IMPORT_BY_FOLDER ? BIT(language) : 0;
    }
    return set;
}
