#include "query/files/typed_path.h"

#include "util/slice.h"

#include <stdlib.h>

/* Where the place of a line starts, or the end of the text. */
static const char *find_line(const char *text, uint32_t *line)
{
    const char *at = text;
    for (; *at; at++) {
        const char *digits = at + 1 + (at[0] == '#' && at[1] == 'L');
        if (at == text || !strchr(":#(", *at) || !g_ascii_isdigit(*digits))
            continue;
        const char *end = digits + strspn(digits, "0123456789-,L)");
        if (!*end || *end == ':') {
            *line = (uint32_t)MIN(strtoull(digits, NULL, 10), G_MAXINT);
            break;
        }
    }
    return at;
}

struct typed_path typed_path_parse(const char *text, bool is_glob)
{
    struct typed_path typed = {0};
    g_autofree char *bare = g_strndup(text, (size_t)(find_line(text, &typed.line) - text));
    g_auto(GStrv) parts = g_strsplit_set(bare, is_glob ? "/" : "/\\", -1);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        bool is_here = !**part || strcmp(*part, ".") == 0;
        bool is_anywhere = !path->len && (strcmp(*part, "..") == 0 || strcmp(*part, "**") == 0);
        if (!part[1])
            g_string_append(path, *part);
        else if (!is_here && !is_anywhere)
            g_string_append_printf(path, "%s/", *part);
        else if (!path->len)
            typed.is_rooted = is_here;
    }
    typed.path = g_string_free(path, FALSE);
    return typed;
}
