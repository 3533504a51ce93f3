/* Rust's tree of modules: which file a `mod` item stands for, and the way back up. */
#include "resolve/modules/modules.h"

#include "util/path.h"

enum { ATTRIBUTE_BYTES_MAX = 300, PARENTS_MAX = 64 };

bool scope_is_container(struct resolver *resolver, const struct scope *scope)
{
    return scope && scope->kind == KIND_NAMESPACE &&
           !declaration_at(resolver, scope->file, scope->name, scope->name_offset);
}

const struct module *crate_module_at(struct resolver *resolver, struct code_file *file,
                                     struct scope *scope)
{
    static const char question;
    while (scope && (scope->kind != KIND_NAMESPACE || scope_is_container(resolver, scope)))
        scope = scope->outer;
    struct module *module = resolver_memo(resolver, &question, file, scope, 0, sizeof *module);
    *module = (struct module){file, scope, .rule = file_rule(file)};
    return module;
}

/* The first group of the first match in `text`, or NULL. The caller frees it. */
static char *first_group(const char *pattern, struct slice text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text.data, (gssize)text.length, 0, 0, &match, NULL);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

/* What a #[path = "..."] before the item says, or NULL. The caller frees it. */
static char *stated_path(struct resolver *resolver, const struct declaration *item)
{
    uint32_t length = MIN(item->offset, ATTRIBUTE_BYTES_MAX);
    struct slice text =
        source_range(file_source(resolver, item->file), item->offset - length, length);
    return memmem(text.data, text.length, "path", strlen("path"))
               ? first_group("\\bpath\\s*=\\s*\"([^\"]+)\"[^;{}]*\\z", text)
               : NULL;
}

static struct code_file *file_of_item(struct resolver *resolver, const struct declaration *item)
{
    const char *path = item->file->indexed.path;
    g_autofree char *folder = slice_dup(path_folder(path));
    g_autofree char *stated = stated_path(resolver, item);
    if (stated) {
        g_autofree char *whole = g_strconcat(folder, stated, NULL);
        return file_at(resolver, whole);
    }
    g_autoptr(GString) inner = g_string_new(item->name);
    for (const struct scope *scope = item->scope; scope; scope = scope->outer)
        g_string_prepend(g_string_prepend_c(inner, '/'), scope->name);
    /* a.rs has its modules in a/, but mod.rs and a crate's root have theirs beside them. */
    g_autofree char *below = g_strdup_printf(
        "%.*s/%s", (int)(strlen(path) - MIN(strlen(path), strlen(".rs"))), path, inner->str);
    g_autofree char *beside = g_strconcat(folder, inner->str, NULL);
    const struct module *module = module_at(resolver, file_rule(item->file), below);
    module = module ? module : module_at(resolver, file_rule(item->file), beside);
    return module && module->file != item->file ? module->file : NULL;
}

const struct module *crate_child(struct resolver *resolver, const struct declaration *item)
{
    static const char question;
    struct {
        bool is_sought;
        const struct module *module;
    } *known = resolver_memo(resolver, &question, item, NULL, 0, sizeof *known);
    if (known->is_sought)
        return known->module;
    known->is_sought = true;
    if (!slice_starts_with(text_after(resolver, item->file, item->offset + item->length),
                           slice_of(";")))
        return known->module =
                   item->body ? crate_module_at(resolver, item->file, item->body) : NULL;
    struct code_file *file = file_of_item(resolver, item);
    return known->module = file ? crate_module_at(resolver, file, NULL) : NULL;
}

/* The `mod` item that stands for the whole of `file`, or NULL. */
static const struct declaration *item_of_file(struct resolver *resolver, struct code_file *file)
{
    g_autoptr(GString) path = g_string_new(file->indexed.path);
    if (g_str_has_suffix(path->str, "/mod.rs"))
        g_string_truncate(path, path->len - strlen("/mod.rs"));
    const char *last = path_name(path->str);
    const char *name = resolver_intern(resolver, (struct slice){last, strcspn(last, ".")});
    struct declarations items = declarations_named(resolver, name, DEFINITIONS, NULL);
    FOREACH_DECLARATION (item, items) {
        if (item->kind != KIND_NAMESPACE || item->file->language != file->language ||
            !slice_starts_with(slice_of(file->indexed.path), path_folder(item->file->indexed.path)))
            continue;
        const struct module *child = crate_child(resolver, item);
        if (child && child->file == file && !child->scope)
            return item;
    }
    return NULL;
}

const struct module *crate_parent(struct resolver *resolver, const struct module *module)
{
    if (module->scope)
        return crate_module_at(resolver, module->file, module->scope->outer);
    const struct declaration *item = item_of_file(resolver, module->file);
    return item ? crate_module_at(resolver, item->file, item->scope) : NULL;
}

const struct module *crate_root(struct resolver *resolver, const struct module *module)
{
    g_assert(module);
    const struct module *parent = module;
    for (int level = 0; parent && level < PARENTS_MAX; level++)
        parent = crate_parent(resolver, module = parent);
    /* A macro or a #[path] may hide a file's item. Then the nearest lib.rs is its root, unless it
     * is a program or a test of its own, which lie outside that folder or in bin/. */
    const char *path = module->file->indexed.path;
    bool is_root = strcmp(path_name(path), "lib.rs") == 0 ||
                   strcmp(path_name(path), "main.rs") == 0 || strstr(path, "bin/");
    for (g_autoptr(GString) folder = g_string_new(path); !is_root && folder_go_up(folder);) {
        g_autofree char *library = g_strconcat(folder->str, "lib.rs", NULL);
        struct code_file *file = file_at(resolver, library);
        if (file)
            return crate_module_at(resolver, file, NULL);
    }
    return module;
}

/* As its Cargo.toml says; else that of its folder. */
static const char *crate_name(struct resolver *resolver, const struct indexed_file *library)
{
    static const char question;
    const char **known = resolver_memo(resolver, &question, resolver_file(resolver, library), NULL,
                                       0, sizeof *known);
    if (*known)
        return *known;
    g_autoptr(GString) folder = append_slice(g_string_new(NULL), path_folder(library->path));
    if (g_str_has_suffix(folder->str, "src/"))
        folder_go_up(folder);
    g_autofree char *path = g_strconcat(folder->str, "Cargo.toml", NULL);
    struct code_file *manifest = file_at(resolver, path);
    g_autofree char *name = NULL;
    static const char *const patterns[] = {
        "\\[lib]\\s*(?:[^[\r\n].*\\s+)*?name\\s*=\\s*\"([^\"]+)",
        "\\[package]\\s*(?:[^[\r\n].*\\s+)*?name\\s*=\\s*\"([^\"]+)"};
    for (size_t i = 0; manifest && !name && i < G_N_ELEMENTS(patterns); i++)
        name = first_group(patterns[i], source_text(file_source(resolver, manifest)));
    name = name ? name : g_path_get_basename(folder->str);
    return *known = resolver_intern(resolver, slice_of(g_strdelimit(name, "-", '_')));
}

const struct module *crate_named(struct resolver *resolver, struct code_file *from,
                                 const char *name)
{
    g_autoptr(file_vector) libraries = files_ending_with(resolver, from, "lib.rs");
    VECTOR_FOREACH (const struct indexed_file, library, libraries)
        if (crate_name(resolver, library) == name)
            return crate_module_at(resolver, resolver_file(resolver, library), NULL);
    return NULL;
}
