#include "input/include_lines.h"

#include <glib.h>

char *include_next_name(const char **text)
{
    for (const char *at; (at = strchr(*text, '#'));) {
        *text = at += 1 + strspn(at + 1, " \t");
        if (!g_str_has_prefix(at, "include"))
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at == '"' || *at == '<')
            return g_strndup(at + 1, strcspn(at + 1, "\">\r\n"));
    }
    return NULL;
}
