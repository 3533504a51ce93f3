#include "extract/generators/generators.h"

#include "extract/scan/text.h"

/* The first line that starts with `start`, or NULL. */
static const char *find_line(struct slice text, const char *start)
{
    const char *end = slice_end(text);
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), start, strlen(start)));
         at++)
        if (at == text.data || at[-1] == '\n' || at[-1] == '\r')
            return at;
    return NULL;
}

bool generator_is_impostor(struct slice text, enum language language)
{
    if (!language_embeds_c(language) || language_is_dynasm(language))
        return false;
    size_t mark = bom_length(text);
    text = (struct slice){text.data + mark, text.length - mark};
    const char *first = text.data + strspn(text.data, " \t\r\n\f");
    /* LLVM and Lisp, then Haskell. */
    if (*first == ';' || *first == '(' || *first == '{' || g_str_has_prefix(first, "--"))
        return true;
    const char *rules = find_line(text, "%%");
    if (!rules)
        return !find_line(text, "%{");
    /* Go and Java, unless it is a pattern of Lex that is called so. */
    const char *package = find_line(slice_between(text.data, rules), "package ");
    return package && g_ascii_isalpha(package[strlen("package ")]);
}
