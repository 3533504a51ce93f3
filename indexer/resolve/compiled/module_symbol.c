#include "resolve/compiled/module_symbol.h"

#include "util/path.h"

#include <libiberty/demangle.h>

static void replace_pattern(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *result = g_regex_replace(regex, text->str, -1, 0, replacement, 0, NULL);
    if (result)
        g_string_assign(text, result);
}

/* The start of Rust's `::h` and 16 digits, or NULL. */
static const char *find_hash(const char *text)
{
    enum { DIGITS = 16 };
    const char *hash = g_strrstr(text, "::h");
    return hash && strspn(hash + strlen("::h"), "0123456789abcdef") == DIGITS ? hash : NULL;
}

char *symbol_demangle(const char *text)
{
    static const char *const escapes[][2] = {
        {"::_$", "::$"}, {"..", "::"},   {"$LT$", "<"},  {"$GT$", ">"},  {"$RF$", "&"},
        {"$BP$", "*"},   {"$LP$", "("},  {"$RP$", ")"},  {"$C$", ","},   {"$u20$", " "},
        {"$u27$", "'"},  {"$u5b$", "["}, {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"},
        {"$u3b$", ";"},  {"$u2b$", "+"}};
    char *of_rust = g_str_has_prefix(text, "_R") ? rust_demangle(text, DMGL_NO_OPTS) : NULL;
    char *plain = of_rust ? g_strdup(of_rust) : demangle(text);
    free(of_rust);
    const char *hash = find_hash(plain);
    if (!hash)
        return plain;
    const char *start = plain + g_str_has_prefix(plain, "_$");
    GString *name = g_string_new_len(start, hash - start);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(name, escapes[i][0], escapes[i][1], 0);
    g_free(plain);
    return g_string_free(name, FALSE);
}

/* `<a::T as Trait>::f` and `a::<impl Trait for b::T>::f` both become `a::T::f`. */
static void respell_rust(GString *name)
{
    if (strstr(name->str, "<impl "))
        replace_pattern(name, "<impl (?:.* for )?&?(?:mut )?(?:\\w+::)*(\\w+).*>::(\\w+)",
                        "\\1::\\2");
    if (name->str[0] == '<')
        replace_pattern(name, "^<&?(?:mut )?([\\w:]+).*>::(\\w+)", "\\1::\\2");
    const char *closure = strstr(name->str, "::{");
    if (closure)
        g_string_truncate(name, (size_t)(closure - name->str));
    g_string_replace(name, "::<", "<", 0);
}

static bool is_numbered(const char *part, const char *prefix)
{
    const char *number = g_str_has_prefix(part, prefix) ? part + strlen(prefix) : "";
    return *number && !number[strspn(number, "0123456789")];
}

/* Go and Java. A closure counts as the function that it is in. */
static void respell_dotted(GString *name)
{
    if (strchr(name->str, ')')) /* a Java method with its descriptor, as in `total(I)J` */
        replace_pattern(name, "\\([^()]*\\)[[A-Z][^()]*$", "");
    if (strchr(name->str, '['))
        replace_pattern(name, "\\[.*\\]", "");
    if (g_str_has_suffix(name->str, ")")) /* a Java method with its types */
        replace_pattern(name, "^(?:\\S+ )?([^ (]+)\\(.*", "\\1");
    if (strstr(name->str, "lambda$"))
        replace_pattern(name, "lambda\\$(\\w+)\\$\\d+$", "\\1");
    if (g_str_has_suffix(name->str, "<init>"))
        replace_pattern(name, "(\\w+)\\.<init>$", "\\1.\\1");
    g_string_replace(name, "%2e", ".", 0);
    g_auto(GStrv) parts = g_strsplit_set(name->str, "/.$(*)", -1);
    guint count = g_strv_length(parts);
    while (count > 2 &&
           (is_numbered(parts[count - 1], "func") || is_numbered(parts[count - 1], "")))
        count--;
    g_string_truncate(name, 0);
    for (guint i = 0; i < count; i++)
        if (*parts[i])
            g_string_append(g_string_append(name, name->len ? "::" : ""), parts[i]);
}

bool module_symbol_parse(const char *text, struct linker_symbol *symbol, bool *is_rust)
{
    g_autofree char *plain = symbol_demangle(text);
    g_autoptr(GString) name = g_string_new(plain);
    *is_rust = strstr(plain, "::") != NULL;
    if (*is_rust)
        respell_rust(name);
    else if (strchr(plain, '.'))
        respell_dotted(name);
    if (!strstr(name->str, "::") || strchr(name->str, '('))
        return false;
    *symbol = linker_symbol_parse(name->str);
    return true;
}

/* Names parted by "::", as a qualifier has them. The caller frees it. */
static char *qualifier_of_path(const char *path, size_t length)
{
    GString *names = g_string_new_len(path, (gssize)length);
    g_strdelimit(names->str, ".", '/');
    g_string_replace(names, "/", "::", 0);
    return g_string_free(names, FALSE);
}

static size_t folder_length(const char *path)
{
    return MAX(path_folder(path).length, 1) - 1;
}

/* The text of the nearest file called `name` above the loaded one, which the caller frees, or NULL.
 * Sets `*below` to the loaded file's path from there. */
static char *read_manifest(struct source *source, const char *name, const char **below)
{
    const char *path = source_file(source)->path;
    for (size_t length = path_folder(path).length;; length--) {
        if (length > 0 && path[length - 1] != '/')
            continue;
        g_autofree char *wanted = g_strdup_printf("%.*s%s", (int)length, path, name);
        g_autoptr(Source) manifest = source_new();
        *below = path + length;
        if (source_load_path(manifest, source_snapshot(source), wanted, NULL))
            return slice_dup(source_text(manifest));
        if (length == 0)
            return NULL;
    }
}

static bool declares_package(struct source *source, const char *name)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(source, slice_of(name), hits);
    return hits->count > 0 && hits->items[0].kind == KIND_NAMESPACE &&
           hits->items[0].role == ROLE_DECL;
}

static enum symbol_fit fit_go(const char *modules, struct source *source)
{
    const char *below;
    g_autofree char *manifest = read_manifest(source, "go.mod", &below);
    g_autofree char *folders = qualifier_of_path(below, folder_length(below));
    if (!manifest)
        return *folders && qualifiers_agree(slice_of(folders), slice_of(modules)) ? FIT_EXACTLY
               : declares_package(source, qualified_last_part(modules))           ? FIT_PARTLY
                                                                                  : FIT_NONE;
    g_autoptr(GString) module = g_string_new(manifest);
    replace_pattern(module, "(?sm).*?^module\\s+\"?([^\\s\"]+).*", "\\1");
    g_autofree char *root = qualifier_of_path(module->str, module->len);
    g_autofree char *whole = g_strconcat(root, *folders ? "::" : NULL, folders, NULL);
    return strcmp(whole, modules) == 0         ? FIT_EXACTLY
           : declares_package(source, modules) ? FIT_PARTLY
                                               : FIT_NONE;
}

/* A crate is named in its manifest or, if it is a program, by its file. */
static bool may_be_in_crate(struct source *source, const char *crate)
{
    const char *below;
    g_autofree char *manifest = read_manifest(source, "Cargo.toml", &below);
    g_autofree char *place = g_strconcat("/", source_file(source)->path, NULL);
    g_autofree char *part = g_strconcat("/", crate, NULL),
                    *name = g_strconcat("\"", crate, "\"", NULL);
    if (strstr(g_strdelimit(place, "-", '_'), part))
        return true;
    return manifest ? strstr(g_strdelimit(manifest, "-", '_'), name) != NULL
                    : !g_strv_contains((const char *[]){"std", "core", "alloc", NULL}, crate);
}

static enum symbol_fit fit_rust(const char *modules, struct source *source, bool is_method)
{
    g_autofree char *crate = g_strndup(modules, strcspn(modules, ":"));
    const char *path = source_file(source)->path, *inner = modules + strlen(crate);
    if (!may_be_in_crate(source, crate))
        return FIT_NONE;
    g_autofree char *stem = g_strndup(path_name(path), strcspn(path_name(path), "."));
    bool is_root = strcmp(stem, "main") == 0 || strcmp(stem, "lib") == 0;
    g_autofree char *names =
        qualifier_of_path(path, strcmp(stem, "mod") == 0 ? folder_length(path)
                                                         : path_folder(path).length + strlen(stem));
    if (*inner ? qualifier_ends_with(slice_of(names), slice_of(inner + strlen("::")), false)
               : is_root || strcmp(g_strdelimit(stem, "-", '_'), crate) == 0)
        return FIT_EXACTLY;
    /* A method is named after the module of its type, wherever its `impl` is. */
    return is_method ? FIT_PARTLY : FIT_NONE;
}

static enum symbol_fit fit_modules(const char *modules, struct source *source, bool is_method)
{
    const char *language = language_name(source_language(source));
    const char *path = source_file(source)->path;
    if (!*modules)
        return is_method ? FIT_EXACTLY : FIT_NONE;
    if (strcmp(language, "go") == 0)
        return fit_go(modules, source);
    if (strcmp(language, "rust") == 0)
        return fit_rust(modules, source, is_method);
    size_t length = strcmp(language, "java") == 0
                        ? folder_length(path)
                        : path_folder(path).length + strcspn(path_name(path), ".");
    g_autofree char *names = qualifier_of_path(path, length);
    return !*names || qualifiers_agree(slice_of(names), slice_of(modules)) ? FIT_EXACTLY : FIT_NONE;
}

enum symbol_fit module_symbol_fit(const struct linker_symbol *symbol, bool is_rust,
                                  struct source *source, const struct hit *hit)
{
    enum language language = source_language(source);
    if (language < LANGUAGE_FIRST_GRAMMAR ||
        is_rust != (strcmp(language_name(language), "rust") == 0))
        return FIT_NONE;
    /* The modules end where the scopes in the text begin. */
    const char *whole = symbol->name.qualifier;
    struct linker_symbol inner = *symbol;
    while (symbol_fit(&inner, source, hit) != FIT_EXACTLY) {
        if (!*inner.name.qualifier)
            return FIT_NONE;
        char *next = strstr(inner.name.qualifier, "::");
        inner.name.qualifier = next ? next + strlen("::") : strchr(inner.name.qualifier, '\0');
    }
    size_t length = (size_t)(inner.name.qualifier - whole);
    bool is_method = *inner.name.qualifier;
    g_autofree char *modules = g_strndup(whole, length - (length && is_method ? strlen("::") : 0));
    return fit_modules(modules, source, is_method);
}
