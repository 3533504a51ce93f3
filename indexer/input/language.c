#include "input/language.h"

#include "facts/kconfig.h"
#include "input/path_rule.h"
#include "util/lines.h"
#include "util/path.h"
#include "util/vector.h"

#include <glib.h>

enum { FIRST_LINE_MAX = 200, DIRECTIVE_BYTES_MAX = 200, BINDING_HEAD_BYTES = 2048 };

typedef int string_order(const char *a, const char *b, size_t length);

static bool name_fits(struct slice name, struct slice pattern, string_order *order)
{
    if (*pattern.data != '*')
        return slice_equal(name, pattern);
    size_t length = pattern.length - 1;
    return name.length >= length &&
           order(name.data + name.length - length, pattern.data + 1, length) == 0;
}

struct file_pattern {
    struct slice text;
    char last; /* its last byte, in lower case */
    enum language language;
};
DEFINE_VECTOR(file_pattern_vector, struct file_pattern)

static void *split_patterns(G_GNUC_UNUSED void *unused)
{
    static file_pattern_vector patterns;
    for (enum language language = 0; language < language_count; language++) {
        for (const char *files = language_specs[language].files; *files;) {
            struct slice text = language_next_word(&files);
            *vector_push(&patterns) =
                (struct file_pattern){text, g_ascii_tolower(text.data[text.length - 1]), language};
        }
    }
    return &patterns;
}

static const file_pattern_vector *file_patterns(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, split_patterns, NULL);
}

/* Even a run that changes nothing asks this about every file. */
static enum language language_of_name(struct slice name, string_order *order)
{
    const file_pattern_vector *patterns = file_patterns();
    if (!name.length)
        return LANGUAGE_TEXT;
    char last = g_ascii_tolower(name.data[name.length - 1]);
    VECTOR_FOREACH (const struct file_pattern, pattern, patterns)
        if (pattern->last == last && name_fits(name, pattern->text, order))
            return pattern->language;
    return LANGUAGE_TEXT;
}

static enum language language_of_any_case(struct slice name)
{
    enum language language = language_of_name(name, strncmp);
    return language ? language : language_of_name(name, g_ascii_strncasecmp);
}

/* Drops one of `patterns`, such as "*.in *.tmpl", from the end of `name`. */
static bool drop_suffix(struct slice *name, const char *patterns)
{
    while (*patterns) {
        struct slice pattern = language_next_word(&patterns);
        if (name_fits(*name, pattern, g_ascii_strncasecmp)) {
            name->length -= pattern.length - 1;
            return true;
        }
    }
    return false;
}

/* Makefile.build is a makefile, but Makefile.PL and Kconfig.txt are what they end as. */
static enum language language_of_prefix(struct slice name)
{
    if (drop_suffix(&name, "*.pl *.pm *.txt *.rst *.md *.html *.patch *.diff *.json"))
        return LANGUAGE_TEXT;
    VECTOR_FOREACH (const struct file_pattern, pattern, file_patterns())
        if (pattern->last == '*' &&
            slice_starts_with(name, (struct slice){pattern->text.data, pattern->text.length - 1}))
            return pattern->language;
    return LANGUAGE_TEXT;
}

/* A build makes config.h from config.h.in or config.h.cmake, but flags.c.cmake is a script. */
static enum language language_of_template(struct slice name)
{
    static const char templates[] = "*.in *.cmakein *.tmpl *.template";
    bool is_template = drop_suffix(&name, templates);
    enum language whole = is_template ? language_of_any_case(name) : LANGUAGE_TEXT;
    if (!drop_suffix(&name, "*.cmake *.meson"))
        return whole;
    is_template |= drop_suffix(&name, templates);
    enum language language = language_of_any_case(name);
    return language && (is_template || drop_suffix(&name, "*.h *.hh *.hpp *.hxx *.h++")) ? language
                                                                                         : whole;
}

enum language language_of_path(const char *path, const char *const *rules)
{
    const char *name = path_name(path);
    const char *rule = path_rule_find(rules, path);
    if (rule)
        return language_of_rule(rule);
    enum language language = language_of_any_case(slice_of(name));
    enum language made =
        !language || language == LANGUAGE_CMAKE ? language_of_template(slice_of(name)) : 0;
    return made ? made : language ? language : language_of_prefix(slice_of(name));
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

/* First lines that only C or C++ has. In scripts and makefiles a comment starts with #, so prose
 * such as "# include the rules" or "#if this fails" must fit none. */
static const char *const header_openings[] = {
    "#\\s*(include|include_next|import)\\s*[<\"][^\\s<>\"]+[>\"]",
    "#\\s*pragma\\s+(once\\b|GCC\\b|clang\\b|\\w+\\s*\\()",
    "#\\s*(ifn?def|undef)\\s+\\w+\\s*($|/)",
    "#\\s*if\\s*[(!\\s]*(defined\\s*\\(|defined\\s+[A-Z_]{2}|__)",
    "#if\\s*[(!\\s]+([A-Z_][A-Z_0-9]+|[01])\\s*($|[/<>=!&|()])",
    "#define\\s+([A-Z_][A-Z_0-9]+\\b|\\w+($|\\(|\\s+\\d+$)|\\w+_\\w+)",
    "template\\s*<",
    "(inline\\s+)?namespace(\\s+[\\w:]+\\s*($|[{=])|\\s*\\{)",
    "using\\s+(namespace\\s+[\\w:]+;|\\w+::[\\w:]+;|\\w+\\s*=.*;)",
    "extern\\s*\"C(\\+\\+)?\"",
    "(class|struct|union|enum(\\s+class)?)\\s+\\w+\\s*(final\\s*)?[;{]",
    "(class|struct)\\s+\\w+\\s*(final\\s*)?:\\s*(public|private|protected)\\s",
    "typedef\\s.*[;{]\\s*$",
};

static bool starts_as_header(struct slice text)
{
    size_t at = skip_comments(text, bom_length(text));
    g_autofree char *line =
        g_strndup(text.data + at, MIN(line_end_from(text, at) - at, DIRECTIVE_BYTES_MAX));
    for (size_t i = 0; line && i < G_N_ELEMENTS(header_openings); i++)
        if (g_regex_match_simple(header_openings[i], line, G_REGEX_RAW | G_REGEX_ANCHORED, 0))
            return true;
    return false;
}

/* A schema in YAML names, near its top, the schema that it follows. */
static bool starts_as_binding(const char *path, struct slice text)
{
    static const char schema[] = "devicetree.org/meta-schemas/";
    return g_str_has_suffix(path, ".yaml") &&
           memmem(text.data, MIN(text.length, BINDING_HEAD_BYTES), schema, strlen(schema));
}

enum language language_of_text(const char *path, struct slice text)
{
    size_t bom = bom_length(text);
    struct slice start = {text.data + bom, MIN(text.length - bom, FIRST_LINE_MAX)};
    g_autofree char *line = g_strndup(start.length ? start.data : "", line_end_from(start, 0));
    if (g_str_has_prefix(line, "#!"))
        return language_of_command(line + 2);
    if (starts_with_option_settings(text))
        return LANGUAGE_DEFCONFIG;
    if (starts_as_binding(path, text))
        return LANGUAGE_DT_BINDING;
    /* The standard library's headers have no suffix, but a first line that tells editors. */
    bool is_header = (strstr(line, "-*- C++ -*-") && strchr(line, '/')) ||
                     (!strchr(path_name(path), '.') && starts_as_header(text));
    return is_header ? LANGUAGE_CXX : LANGUAGE_TEXT;
}
