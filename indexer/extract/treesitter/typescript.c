#include "extract/treesitter/typescript.h"

#include "extract/scan/text.h"
#include "facts/name.h"

/* Of `in ` or `out ` before a type parameter; else 0. */
static size_t variance_length(struct slice rest)
{
    static const char *const operators[] = {"extends ", "as ", "in ", "instanceof ", "satisfies "};
    size_t length = has_at(rest, 0, "in ")    ? strlen("in ")
                    : has_at(rest, 0, "out ") ? strlen("out ")
                                              : 0;
    if (!length || length == rest.length || !is_name_byte(rest.data[length]))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (has_at(rest, length, operators[i]))
            return 0;
    return length;
}

static size_t comment_length(struct slice rest)
{
    if (has_at(rest, 0, "//"))
        return line_end_from(rest, 0);
    if (!has_at(rest, 0, "/*"))
        return 0;
    const char *end = memmem(rest.data + 2, rest.length - 2, "*/", 2);
    return end ? (size_t)(end + 2 - rest.data) : rest.length;
}

/* Of a string that ends in its line; else 0, since a lone quote may be text of JSX. */
static size_t string_length(struct slice rest)
{
    if (*rest.data != '"' && *rest.data != '\'')
        return 0;
    size_t at = 1;
    while (at < rest.length && rest.data[at] != *rest.data && rest.data[at] != '\n')
        at += rest.data[at] == '\\' ? 2 : 1;
    return at < rest.length && rest.data[at] == *rest.data ? at + 1 : 0;
}

char *typescript_rewrite(struct slice text)
{
    char *plain = g_memdup2(text.data, text.length);
    bool starts_line = false, follows_type = false, starts_parameter = false;
    for (size_t at = 0; at < text.length;) {
        char byte = text.data[at];
        size_t variance = starts_parameter ? variance_length(slice_from(text, at)) : 0;
        size_t skipped = MAX(variance, comment_length(slice_from(text, at)));
        memset(plain + at, ' ', variance);
        if (skipped || g_ascii_isspace(byte)) {
            starts_line |= byte == '\n';
            at += MAX(skipped, 1);
            continue;
        }
        if (byte == '<' && starts_line && follows_type && strchr(" \t", text.data[at - 1]))
            plain[at - 1] = ';';
        size_t string = string_length(slice_from(text, at));
        follows_type = string || is_name_byte(byte) || byte == ']' || byte == ')' || byte == '}' ||
                       (byte == '>' && at && text.data[at - 1] != '=');
        starts_parameter = byte == '<' || byte == ',';
        starts_line = false;
        /* Else each quote of '\'\'\'... would search the rest of its line for a partner. */
        at += byte == '\\' ? 2 : MAX(string, 1);
    }
    return plain;
}
