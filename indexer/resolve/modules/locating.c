/* From a module's name to its files. With no build the search path is unknown, so the folders
 * above the importing file are tried first, and then any path that ends in the right way. */
#include "resolve/modules/modules.h"

#include "preproc/include_graph.h"
#include "snapshot/files.h"
#include "util/lines.h"
#include "util/path.h"

struct module *module_new(struct resolver *resolver, struct module module)
{
    return memcpy(arena_alloc(&resolver->arena, sizeof module), &module, sizeof module);
}

/* `path` without its dots; NULL if it leaves the tree. */
static const char *normal_path(struct resolver *resolver, const char *path)
{
    const char *const root = "/\n/"; /* no import has this folder's name */
    g_autofree char *whole = g_strconcat(root, path, NULL);
    g_autofree char *normal = g_canonicalize_filename(whole, NULL);
    if (!g_str_has_prefix(normal, "/\n"))
        return NULL;
    return resolver_intern(resolver, slice_of(normal + MIN(strlen(normal), strlen(root))));
}

struct code_file *file_at(struct resolver *resolver, const char *path)
{
    static const char question;
    path = normal_path(resolver, path);
    struct {
        bool is_sought;
        struct code_file *file;
    } *known = resolver_memo(resolver, &question, path, NULL, 0, sizeof *known);
    if (known->is_sought || !path || resolver->error)
        return known->file;
    g_autoptr(file_vector) found = snapshot_file(resolver->snapshot, path, &resolver->error);
    known->is_sought = true;
    return known->file = found && found->count ? resolver_file(resolver, found->items) : NULL;
}

/* A pattern of the rule's `modules`, filled in. The caller frees it. */
static char *module_file_path(const char *path, struct slice pattern)
{
    return g_strdup_printf("%s%.*s", path, (int)pattern.length - 1, pattern.data + 1);
}

static const char *as_folder(struct resolver *resolver, const char *path)
{
    const char *normal = normal_path(resolver, path);
    g_autofree char *folder = normal ? g_strconcat(normal, *normal ? "/" : "", NULL) : NULL;
    return folder ? resolver_intern(resolver, slice_of(folder)) : NULL;
}

const struct module *module_at(struct resolver *resolver, const struct import_rule *rule,
                               const char *path)
{
    const char *patterns = rule->modules;
    for (struct slice pattern; (pattern = language_next_word(&patterns)).length;) {
        g_autofree char *candidate = module_file_path(path, pattern);
        struct code_file *file = file_at(resolver, candidate);
        if (file && file_rule(file)->family == rule->family)
            return module_new(
                resolver, (struct module){file, .folder = as_folder(resolver, path), .rule = rule});
    }
    return NULL;
}

file_vector *files_ending_with(struct resolver *resolver, const struct code_file *from,
                               const char *tail)
{
    file_vector *files = resolver->error
                             ? NULL
                             : included_files(resolver->snapshot, from->indexed.path,
                                              &(struct include){.name = tail}, &resolver->error);
    return files ? files : file_vector_new();
}

/* The folders below which a module has the path `tail`, nearest first. The caller owns the list. */
static GPtrArray *roots_with(struct resolver *resolver, const struct code_file *from,
                             const char *tail)
{
    GPtrArray *roots = g_ptr_array_new();
    const char *patterns = file_rule(from)->modules;
    g_autoptr(file_vector) all = file_vector_new();
    for (struct slice pattern; (pattern = language_next_word(&patterns)).length;) {
        g_autofree char *end = module_file_path(tail, pattern);
        g_autoptr(file_vector) files = files_ending_with(resolver, from, end);
        VECTOR_FOREACH (const struct indexed_file, file, files)
            if (import_rule_of(file->language)->family == file_rule(from)->family &&
                g_str_has_suffix(file->path, end))
                *vector_push(all) = (struct indexed_file){
                    .path = resolver_intern(
                        resolver, (struct slice){file->path, strlen(file->path) - strlen(end)})};
    }
    files_unite(all);
    files_sort_by_nearness(all, from->indexed.path);
    VECTOR_FOREACH (const struct indexed_file, root, all)
        g_ptr_array_add(roots, (char *)root->path);
    return roots;
}

static const struct module *module_below(struct resolver *resolver, const struct import_rule *rule,
                                         const char *root, const char *tail, bool is_guessed)
{
    g_autofree char *path = g_strconcat(root, tail, NULL);
    const struct module *exact = module_at(resolver, rule, path);
    struct module *module = exact ? module_new(resolver, *exact) : NULL;
    if (module)
        module->is_guessed = is_guessed;
    return module;
}

const struct module *module_ending_with(struct resolver *resolver, const struct code_file *from,
                                        const char *tail)
{
    g_autoptr(GPtrArray) roots = roots_with(resolver, from, tail);
    return roots->len ? module_below(resolver, file_rule(from), roots->pdata[0], tail, true) : NULL;
}

bool folder_go_up(GString *folder)
{
    if (!folder->len)
        return false;
    g_string_truncate(folder, folder->len - 1);
    g_string_truncate(folder, path_folder(folder->str).length);
    return true;
}

/* The files of the rule's languages right in `folder`. The caller owns the list. */
static file_vector *folder_files(struct resolver *resolver, const struct import_rule *rule,
                                 const char *folder)
{
    g_autofree char *path = g_strndup(folder, strlen(folder) - (*folder != '\0'));
    file_vector *files =
        resolver->error ? NULL : snapshot_folder(resolver->snapshot, path, &resolver->error);
    files = files ? files : file_vector_new();
    VECTOR_KEEP(struct indexed_file, file, files,
                import_rule_of(file->language)->family == rule->family);
    return files;
}

/* A folder of source files, with none that stands for it. */
static const struct module *folder_module(struct resolver *resolver, const struct import_rule *rule,
                                          const char *path)
{
    const char *folder = as_folder(resolver, path);
    g_autoptr(file_vector) files = folder ? folder_files(resolver, rule, folder) : NULL;
    return files && files->count
               ? module_new(resolver, (struct module){.folder = folder, .rule = rule})
               : NULL;
}

static const struct module *module_or_folder(struct resolver *resolver,
                                             const struct import_rule *rule, const char *root,
                                             const char *tail)
{
    g_autofree char *path = g_strconcat(root, tail, NULL);
    const struct module *module = module_at(resolver, rule, path);
    return module ? module : folder_module(resolver, rule, path);
}

const struct module *submodule(struct resolver *resolver, const struct module *parent,
                               const char *name)
{
    static const char question;
    struct {
        bool is_sought;
        const struct module *module;
    } *known = resolver_memo(resolver, &question, parent->folder, name, parent->rule->family,
                             sizeof *known);
    if (!known->is_sought && parent->folder)
        known->module = module_or_folder(resolver, parent->rule, parent->folder, name);
    known->is_sought = true;
    return known->module;
}

/* A package's own folder is on no search path: in one, `import types` is not the types.py beside
 * the file. Lua has no such mark. */
static bool may_be_root(struct resolver *resolver, const struct import_rule *rule,
                        const char *folder)
{
    const char *patterns = rule->modules;
    struct slice first = language_next_word(&patterns);
    g_autofree char *mark = module_file_path(folder, first);
    return !slice_starts_with(first, slice_of("%/")) || !file_at(resolver, mark);
}

static const struct module *module_by_dots(struct resolver *resolver, struct code_file *from,
                                           const char *text)
{
    const struct import_rule *rule = file_rule(from);
    g_autoptr(GString) folder = append_slice(g_string_new(NULL), path_folder(from->indexed.path));
    size_t dots = strspn(text, ".");
    g_autofree char *tail = g_strdelimit(g_strdup(text + dots), ".", '/');
    for (size_t i = 1; i < dots; i++)
        if (!folder_go_up(folder))
            return NULL;
    if (dots)
        return module_or_folder(resolver, rule, folder->str, tail);

    const struct module *module = NULL, *bare_folder = NULL;
    do {
        if (!may_be_root(resolver, rule, folder->str))
            continue;
        module = module_or_folder(resolver, rule, folder->str, tail);
        if (module && module->file)
            return module;
        bare_folder = bare_folder ? bare_folder : module;
    } while (folder_go_up(folder));

    g_autoptr(GPtrArray) roots = roots_with(resolver, from, tail);
    for (guint i = roots->len; i-- > 0;)
        if (!may_be_root(resolver, rule, roots->pdata[i]))
            g_ptr_array_remove_index(roots, i);
    if (roots->len) {
        /* A lone json.py somewhere may well not be what `import json` means. */
        module = module_below(resolver, rule, roots->pdata[0], tail, true);
        bool is_in_package =
            strchr(tail, '/') ||
            (module && g_str_has_prefix(module->file->indexed.path, module->folder));
        return module_below(resolver, rule, roots->pdata[0], tail,
                            roots->len > 1 || !is_in_package);
    }
    /* The tree's root may be the package itself. */
    const char *inner = tail + strcspn(tail, "/");
    bool is_root = slice_equal(slice_of(path_name(snapshot_root(resolver->snapshot))),
                               (struct slice){tail, (size_t)(inner - tail)});
    return !bare_folder && is_root ? module_or_folder(resolver, rule, "", inner) : bare_folder;
}

/* What follows `module` in a go.mod. */
static const char *module_path_of(struct resolver *resolver, struct code_file *manifest)
{
    struct slice text = source_text(file_source(resolver, manifest));
    for (size_t at = bom_length(text); at < text.length; at = next_line_from(text, at)) {
        g_autofree char *line = g_strndup(text.data + at, line_end_from(text, at) - at);
        if (!g_str_has_prefix(g_strchug(line), "module"))
            continue;
        const char *path = line + strlen("module");
        path += strspn(path, " \t\"");
        return resolver_intern(resolver, (struct slice){path, strcspn(path, " \t\"")});
    }
    return resolver->empty;
}

static const struct module *folder_below(struct resolver *resolver, const struct import_rule *rule,
                                         struct slice root, const char *middle, const char *tail)
{
    g_autofree char *path = g_strdup_printf("%.*s%s%s", (int)root.length, root.data, middle, tail);
    return folder_module(resolver, rule, path);
}

static const struct module *module_by_folder(struct resolver *resolver, struct code_file *from,
                                             const char *text)
{
    const struct import_rule *rule = file_rule(from);
    if (strcmp(text, "C") == 0)
        return module_new(resolver, (struct module){.is_c = true, .rule = rule});
    if (*text == '.')
        return folder_below(resolver, rule, path_folder(from->indexed.path), "", text);
    const struct module *module = NULL;
    g_autoptr(GString) folder = append_slice(g_string_new(NULL), path_folder(from->indexed.path));
    do
        module = folder_below(resolver, rule, slice_of_string(folder), "vendor/", text);
    while (!module && folder_go_up(folder));

    g_autoptr(file_vector) manifests = files_ending_with(resolver, from, "go.mod");
    for (size_t i = 0; !module && i < manifests->count; i++) {
        const char *own = module_path_of(resolver, resolver_file(resolver, &manifests->items[i]));
        /* The standard library's paths have no prefix. */
        const char *rest = strcmp(own, "std") == 0 ? text
                           : *own && g_str_has_prefix(text, own) && strchr("/", text[strlen(own)])
                               ? text + strlen(own)
                               : NULL;
        module = rest
                     ? folder_below(resolver, rule, path_folder(manifests->items[i].path), "", rest)
                     : NULL;
    }
    /* GOPATH has each package at its whole path. */
    g_string_assign(folder, from->indexed.path);
    while (!module && strchr(text, '.') && folder_go_up(folder))
        module = folder_below(resolver, rule, slice_of_string(folder), "", text);
    return module;
}

const struct module *module_named(struct resolver *resolver, struct code_file *from,
                                  const char *text)
{
    static const char question;
    const struct import_rule *rule = file_rule(from);
    struct {
        bool is_sought;
        const struct module *module;
    } *known = resolver_memo(resolver, &question, from, text, 0, sizeof *known);
    if (!known->is_sought && *text)
        known->module = rule->style == IMPORT_BY_DOTS   ? module_by_dots(resolver, from, text)
                        : rule->style == IMPORT_BY_PATH ? module_by_path(resolver, from, text)
                                                        : module_by_folder(resolver, from, text);
    known->is_sought = true;
    return known->module;
}

const char *folder_package(struct resolver *resolver, const struct module *module)
{
    static const char question;
    const char **known = resolver_memo(resolver, &question, module->folder, NULL, 0, sizeof *known);
    g_autoptr(file_vector) files =
        !*known && module->folder ? folder_files(resolver, module->rule, module->folder) : NULL;
    for (size_t i = 0; files && i < files->count && !*known; i++) {
        const char *name = file_package(resolver, resolver_file(resolver, &files->items[i]));
        if (*name && strcmp(name, "main") != 0 && !g_str_has_suffix(name, "_test"))
            *known = name;
    }
    return *known;
}
