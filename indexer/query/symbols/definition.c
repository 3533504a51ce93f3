#include "query/symbols/definition.h"

enum { PARAMETER_BYTES = 1000 };

char *definition_container(struct source *source, const struct hit *definition)
{
    GString *name = g_string_new(NULL);
    if (definition->binding != NONE) {
        source_qualified_scope(source, definition->offset, name);
    } else {
        source_qualified_name(source, definition, name);
        size_t own = definition->name.length + strlen("::");
        g_string_truncate(name, name->len - MIN(name->len, own));
    }
    return g_string_free(name, name->len == 0);
}

char *definition_parameters(struct source *source, const struct hit *definition)
{
    struct slice text = source_text(source);
    size_t at = (size_t)definition->offset + definition->length;
    size_t end = MIN(text.length, at + PARAMETER_BYTES);
    /* After a macro's name, a blank starts its body. */
    while (definition->kind == KIND_FUNCTION && at < end && g_ascii_isspace(text.data[at]))
        at++;
    if ((definition->kind != KIND_FUNCTION && definition->kind != KIND_MACRO) || at >= end ||
        text.data[at] != '(')
        return NULL;

    GString *list = g_string_new(NULL);
    int depth = 0;
    do {
        char byte = text.data[at++];
        depth += (byte == '(') - (byte == ')');
        if (!g_ascii_isspace(byte))
            g_string_append_c(list, byte);
        else if (list->str[list->len - 1] != ' ')
            g_string_append_c(list, ' ');
    } while (depth > 0 && at < end);
    return g_string_free(list, depth > 0);
}
