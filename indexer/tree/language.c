#include "tree/language.h"

#include "base/lines.h"
#include "base/path.h"

#include <fnmatch.h>
#include <glib.h>

enum { FIRST_LINE_MAX = 200 };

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

enum language language_of_path(const char *path, const char *const *rules)
{
    const char *name = path_name(path);
    /* The last rule that fits wins, as in an ignore file. */
    for (guint i = rules ? g_strv_length((char **)rules) : 0; i-- > 0;) {
        const char *colon = strchr(rules[i], ':');
        const char *glob = colon + 1 + strspn(colon + 1, " ");
        if (fnmatch(glob + (*glob == '/'), strchr(glob, '/') ? path : name, FNM_CASEFOLD) == 0)
            return language_of_rule(rules[i]);
    }
    enum language language = language_of_name(slice_of(name), strncmp);
    return language ? language : language_of_name(slice_of(name), g_ascii_strncasecmp);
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

enum language language_of_text(struct slice text)
{
    size_t bom = bom_length(text);
    struct slice start = {text.data + bom, MIN(text.length - bom, FIRST_LINE_MAX)};
    g_autofree char *line = g_strndup(start.length ? start.data : "", line_end_from(start, 0));
    if (g_str_has_prefix(line, "#!"))
        return language_of_command(line + 2);
    /* The standard library's headers have no extension, but a first line that tells editors. */
    return strstr(line, "-*- C++ -*-") && strchr(line, '/') ? LANGUAGE_CXX : LANGUAGE_TEXT;
}
