/* The files that JavaScript's and TypeScript's specifiers name: beside the importing file, by the
 * `paths` and `baseUrl` of its tsconfig.json, or in a package whose package.json is in the tree. */
#include "resolve/modules/modules.h"

#include "util/lines.h"
#include "util/path.h"

#include <jansson.h>

enum { SETTINGS_BYTES_MAX = 1 << 20, EXTENDS_MAX = 8 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* tsconfig.json may have comments, and commas at the ends of lists. NULL if it is no JSON even so.
 */
static json_t *read_json(struct resolver *resolver, struct code_file *file)
{
    if (!file || file->indexed.size > SETTINGS_BYTES_MAX)
        return NULL;
    bool was_acquired = file_acquire(resolver, file);
    struct slice text = source_text(file->source);
    char *plain = g_strndup(text.data + bom_length(text), text.length - bom_length(text));
    file_release(resolver, file, was_acquired);
    static const char *const extras[] = {"//[^\r\n]*|/\\*[\\s\\S]*?(?:\\*/|$)", ",(?=\\s*+[]}])"};
    for (size_t i = 0; plain && i < G_N_ELEMENTS(extras); i++) {
        g_autofree char *pattern =
            g_strconcat("\"(?:[^\"\\\\]++|\\\\.)*+\"?(*SKIP)(*FAIL)|", extras[i], NULL);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = plain;
        plain = g_regex_replace_literal(regex, before, -1, 0, "", 0, NULL);
    }
    json_t *json = plain ? json_loads(plain, 0, NULL) : NULL;
    g_free(plain);
    return json;
}

/* `path`, from the folder of `file`. The caller frees it. */
static char *path_from(const struct code_file *file, const char *path)
{
    struct slice folder = path_folder(file->indexed.path);
    return g_strdup_printf("%.*s%s", (int)folder.length, folder.data, path);
}

/* TypeScript's imports name the .js file that the compiler will write. */
static const struct module *script_at(struct resolver *resolver, const struct import_rule *rule,
                                      const char *path)
{
    const struct module *module = module_at(resolver, rule, path);
    const char *dot = strrchr(path_name(path), '.');
    g_autofree char *stem = dot && strstr(dot, "js") ? g_strndup(path, (size_t)(dot - path)) : NULL;
    return module || !stem ? module : module_at(resolver, rule, stem);
}

static const struct module *script_from(struct resolver *resolver, const struct import_rule *rule,
                                        const struct code_file *file, const char *path)
{
    g_autofree char *whole = path ? path_from(file, path) : NULL;
    return whole ? script_at(resolver, rule, whole) : NULL;
}

/* A package's entry is often a file that a build writes, so its sources come first. */
static const struct module *package_entry(struct resolver *resolver, const struct import_rule *rule,
                                          struct code_file *manifest)
{
    static const char *const keys[] = {"source", "module", "main", "types", "typings", "exports"};
    g_autoptr(json_t) json = read_json(resolver, manifest);
    const struct module *module = script_from(resolver, rule, manifest, "src");
    for (size_t i = 0; !module && i < G_N_ELEMENTS(keys); i++)
        module = script_from(resolver, rule, manifest,
                             json_string_value(json_object_get(json, keys[i])));
    return module ? module : script_from(resolver, rule, manifest, "index");
}

static const struct module *file_or_package(struct resolver *resolver,
                                            const struct import_rule *rule, const char *path)
{
    const struct module *module = script_at(resolver, rule, path);
    g_autofree char *manifest_path = g_strconcat(path, "/package.json", NULL);
    struct code_file *manifest = module ? NULL : file_at(resolver, manifest_path);
    return manifest ? package_entry(resolver, rule, manifest) : module;
}

/* One entry of `paths`; or `baseUrl`, as the entry "*". */
struct path_mapping {
    const char *pattern, *target; /* each may have a star; the target is from the root */
    struct path_mapping *next;
};

static void add_mapping(struct resolver *resolver, struct path_mapping ***end, const char *pattern,
                        const char *base, const char *target)
{
    g_autofree char *path = g_strconcat(base, "/", target, NULL);
    **end = arena_alloc(&resolver->arena, sizeof ***end);
    ***end = (struct path_mapping){resolver_intern(resolver, slice_of(pattern)),
                                   resolver_intern(resolver, slice_of(path)), NULL};
    *end = &(**end)->next;
}

static const struct path_mapping *mappings_of(struct resolver *resolver, struct code_file *settings)
{
    static const char question;
    struct path_mapping *head = resolver_memo(resolver, &question, settings, NULL, 0, sizeof *head);
    struct path_mapping **end = &head->next;
    for (int level = 0; !head->pattern && settings && level < EXTENDS_MAX; level++) {
        g_autoptr(json_t) json = read_json(resolver, settings);
        json_t *options = json_object_get(json, "compilerOptions"), *targets;
        const char *base_url = json_string_value(json_object_get(options, "baseUrl")), *pattern;
        g_autofree char *base = path_from(settings, base_url ? base_url : ".");
        json_object_foreach(json_object_get(options, "paths"), pattern, targets)
        {
            for (size_t i = 0; json_is_string(json_array_get(targets, i)); i++)
                add_mapping(resolver, &end, pattern, base,
                            json_string_value(json_array_get(targets, i)));
        }
        if (base_url)
            add_mapping(resolver, &end, "*", base, "*");
        const char *parent = json_string_value(json_object_get(json, "extends"));
        g_autofree char *path = parent ? path_from(settings, parent) : NULL;
        g_autofree char *with_suffix = path ? g_strconcat(path, ".json", NULL) : NULL;
        settings =
            !path ? NULL : file_at(resolver, g_str_has_suffix(path, ".json") ? path : with_suffix);
    }
    head->pattern = resolver->empty;
    return head->next;
}

/* NULL if the mapping is not for the specifier. The caller frees it. */
static char *mapped_path(const struct path_mapping *mapping, const char *specifier)
{
    const char *star = strchr(mapping->pattern, '*');
    if (!star)
        return strcmp(mapping->pattern, specifier) == 0 ? g_strdup(mapping->target) : NULL;
    size_t before = (size_t)(star - mapping->pattern), around = strlen(mapping->pattern) - 1;
    if (strlen(specifier) < around || strncmp(specifier, mapping->pattern, before) != 0 ||
        !g_str_has_suffix(specifier, star + 1))
        return NULL;
    g_autofree char *middle = g_strndup(specifier + before, strlen(specifier) - around);
    GString *path = g_string_new(mapping->target);
    g_string_replace(path, "*", middle, 1);
    return g_string_free(path, FALSE);
}

static const struct module *mapped_module(struct resolver *resolver, const struct code_file *from,
                                          const char *specifier)
{
    static const char *const names[] = {"tsconfig.json", "jsconfig.json"};
    const struct module *module = NULL;
    for (g_autoptr(GString) folder = g_string_new(from->indexed.path);
         !module && folder_go_up(folder);) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *path = g_strconcat(folder->str, names[i], NULL);
            for (const struct path_mapping *mapping =
                     mappings_of(resolver, file_at(resolver, path));
                 mapping && !module; mapping = mapping->next) {
                g_autofree char *target = mapped_path(mapping, specifier);
                module = target ? file_or_package(resolver, file_rule(from), target) : NULL;
            }
        }
    }
    return module;
}

static const char *package_name_of(struct resolver *resolver, struct code_file *manifest)
{
    static const char question;
    const char **known = resolver_memo(resolver, &question, manifest, NULL, 0, sizeof *known);
    g_autoptr(json_t) json = *known ? NULL : read_json(resolver, manifest);
    const char *name = json_string_value(json_object_get(json, "name"));
    return *known = *known ? *known : resolver_intern(resolver, slice_of(name ? name : ""));
}

static const struct module *package_module(struct resolver *resolver, const struct code_file *from,
                                           const char *specifier)
{
    const struct import_rule *rule = file_rule(from);
    g_autoptr(file_vector) manifests = files_ending_with(resolver, from, "package.json");
    VECTOR_FOREACH (const struct indexed_file, file, manifests) {
        struct code_file *manifest = resolver_file(resolver, file);
        const char *name = package_name_of(resolver, manifest);
        if (!*name || !g_str_has_prefix(specifier, name) || !strchr("/", specifier[strlen(name)]))
            continue;
        const char *rest = specifier + strlen(name);
        if (!*rest)
            return package_entry(resolver, rule, manifest);
        g_autofree char *in_sources = g_strconcat("src", rest, NULL);
        const struct module *module = script_from(resolver, rule, manifest, in_sources);
        return module ? module : script_from(resolver, rule, manifest, rest + 1);
    }
    return NULL;
}

const struct module *module_by_path(struct resolver *resolver, struct code_file *from,
                                    const char *specifier)
{
    if (*specifier == '.') {
        g_autofree char *path = path_from(from, specifier);
        return file_or_package(resolver, file_rule(from), path);
    }
    const struct module *module = mapped_module(resolver, from, specifier);
    module = module ? module : package_module(resolver, from, specifier);
    /* A bundler's alias, such as "@/parts/list", stands for some folder. */
    const char *rest = strchr(specifier, '/');
    bool is_alias =
        rest && rest[1] && (strchr("~#$/", *specifier) || g_str_has_prefix(specifier, "@/"));
    return module || !is_alias ? module : module_ending_with(resolver, from, rest + 1);
}
