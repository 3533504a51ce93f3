#include "input/language.h"

#include "util/lines.h"
#include "util/path.h"
#include "input/path_rule.h"

#include <glib.h>

enum { FIRST_LINE_MAX = 200, DIRECTIVE_BYTES_MAX = 200 };

typedef int string_order(const char *a, const char *b, size_t length);

static bool name_fits(struct slice name, struct slice pattern, string_order *order)
{
    if (*pattern.data != '*')
        return slice_equal(name, pattern);
    size_t length = pattern.length - 1;
    return name.length >= length &&
           order(name.data + name.length - length, pattern.data + 1, length) == 0;
}

static enum language language_of_name(struct slice name, string_order *order)
{
    for (enum language language = 0; language < language_count; language++)
        for (const char *files = language_specs[language].files; *files;)
            if (name_fits(name, language_next_word(&files), order))
                return language;
    return LANGUAGE_TEXT;
}

static enum language language_of_any_case(struct slice name)
{
    enum language language = language_of_name(name, strncmp);
    return language ? language : language_of_name(name, g_ascii_strncasecmp);
}

static bool drop_suffix(struct slice *name, const char *pattern)
{
    bool fits = name_fits(*name, slice_of(pattern), g_ascii_strncasecmp);
    name->length -= fits ? strlen(pattern) - 1 : 0;
    return fits;
}

/* A build makes config.h from config.h.in or config.h.cmake, but flags.c.cmake is a script. */
static enum language language_of_template(struct slice name)
{
    bool is_template = drop_suffix(&name, "*.in") || drop_suffix(&name, "*.cmakein");
    if (drop_suffix(&name, "*.cmake") || drop_suffix(&name, "*.meson"))
        is_template = drop_suffix(&(struct slice){name.data, name.length}, "*.h") ||
                      drop_suffix(&(struct slice){name.data, name.length}, "*.hpp");
    return is_template ? language_of_any_case(name) : LANGUAGE_TEXT;
}

enum language language_of_path(const char *path, const char *const *rules)
{
    const char *name = path_name(path);
    const char *rule = path_rule_find(rules, path);
    if (rule)
        return language_of_rule(rule);
    enum language language = language_of_any_case(slice_of(name));
    return language ? language : language_of_template(slice_of(name));
}

static enum language language_of_interpreter(const char *program)
{
    struct slice name = slice_of(path_name(program));
    while (name.length && strchr("0123456789.", name.data[name.length - 1]))
        name.length--;
    for (enum language language = 0; language < language_count; language++)
        for (const char *list = language_specs[language].interpreters; *list;)
            if (slice_equal(name, language_next_word(&list)))
                return language;
    return LANGUAGE_TEXT;
}

/* Passes over `env`, with its options and variables. */
static enum language language_of_command(const char *command)
{
    g_auto(GStrv) words = g_strsplit_set(command, " \t", -1);
    for (char **word = words; *word; word++)
        if (**word && **word != '-' && !strchr(*word, '=') && strcmp(path_name(*word), "env") != 0)
            return language_of_interpreter(*word);
    return LANGUAGE_TEXT;
}

/* The offset of the first byte that is neither blank nor in a comment of C++. */
static size_t skip_comments(struct slice text, size_t at)
{
    while (at < text.length) {
        struct slice rest = {text.data + at, text.length - at};
        if (slice_starts_with(rest, slice_of("/*"))) {
            const char *close = memmem(rest.data + 2, rest.length - 2, "*/", 2);
            at = close ? (size_t)(close + 2 - text.data) : text.length;
        } else if (slice_starts_with(rest, slice_of("//"))) {
            at = line_end_from(text, at);
        } else if (g_ascii_isspace(*rest.data)) {
            at++;
        } else {
            break;
        }
    }
    return at;
}

/* In scripts and makefiles a comment starts with #, so "# include the rules" must not do. */
static bool starts_as_header(struct slice text)
{
    static const char opening[] =
        "^(#\\s*(include\\s*[<\"][^\\s<>\"]+[>\"]|pragma\\s+(once|GCC|clang)\\b|"
        "(ifndef|ifdef)\\s+\\w+\\s*($|/[/"
        "*])|if\\s*\\(?!?\\s*(defined\\s*\\(|defined\\s+[A-Z_]{2}|__))|"
        "#define\\s+[A-Z_][A-Z_0-9]+\\b|template\\s*<|namespace\\s+[\\w:]+\\s*(\\{|$))";
    size_t at = skip_comments(text, bom_length(text));
    if (at == text.length || !strchr("#nt", text.data[at]))
        return false;
    g_autofree char *line =
        g_strndup(text.data + at, MIN(line_end_from(text, at) - at, DIRECTIVE_BYTES_MAX));
    return g_regex_match_simple(opening, line, G_REGEX_RAW, 0);
}

enum language language_of_text(const char *path, struct slice text)
{
    size_t bom = bom_length(text);
    struct slice start = {text.data + bom, MIN(text.length - bom, FIRST_LINE_MAX)};
    g_autofree char *line = g_strndup(start.length ? start.data : "", line_end_from(start, 0));
    if (g_str_has_prefix(line, "#!"))
        return language_of_command(line + 2);
    /* The standard library's headers have no suffix, but a first line that tells editors. */
    bool is_header = (strstr(line, "-*- C++ -*-") && strchr(line, '/')) ||
                     (!strchr(path_name(path), '.') && starts_as_header(text));
    return is_header ? LANGUAGE_CXX : LANGUAGE_TEXT;
}
