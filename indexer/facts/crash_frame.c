#include "facts/crash_frame.h"

#include "facts/name.h"

/* What stands before the plus of `symbol+0x1a` or `symbol + 26`. */
static char *symbol_with_offset(const char *text)
{
    const char *plus = strchr(text, '+');
    while (plus && !g_ascii_isdigit(plus[plus[1] == ' ' ? 2 : 1]))
        plus = strchr(plus + 1, '+');
    if (!plus)
        return NULL;
    const char *end = plus - (plus > text && plus[-1] == ' '), *start = end;
    /* A demangled name has blanks inside its brackets, and the colon of `RIP: 0010:` is single. */
    for (int depth = 0; start > text; start--) {
        char byte = start[-1];
        depth += (byte == ')' || byte == '>') - (byte == '(' || byte == '<');
        bool is_scope = byte == ':' && (*start == ':' || (start - 1 > text && start[-2] == ':'));
        if (depth < 0 || (!depth && !is_scope && !is_name_byte(byte) && !strchr("(<.~@", byte)))
            break;
    }
    return start < end ? g_strndup(start, (size_t)(end - start)) : NULL;
}

/* What follows `#1 0x4005d6 in`, or `==77== by 0x4005D6:`, up to its arguments or its file. */
static char *symbol_of_numbered_frame(const char *text)
{
    const char *address = strstr(text, " 0x");
    const char *after = address ? address + 3 + strspn(address + 3, "0123456789abcdefABCDEF") : "";
    text += strspn(text, " \t");
    if (g_str_has_prefix(after, " in ") || g_str_has_prefix(after, ": "))
        text = strchr(after + 1, ' ') + 1;
    else if (text[0] == '#' && g_ascii_isdigit(text[1]))
        text += strspn(text, "#0123456789 ");
    else
        return NULL;
    const char *end = text;
    for (int depth = 0; *end && (depth > 0 || *end != ' '); end++)
        depth += (*end == '(' || *end == '<') - (*end == ')' || *end == '>');
    if (g_str_has_prefix(end, " const"))
        end += strlen(" const");
    return end > text ? g_strndup(text, (size_t)(end - text)) : NULL;
}

char *crash_frame_symbol(const char *text)
{
    char *symbol = symbol_of_numbered_frame(text);
    char *bare = symbol_with_offset(symbol ? symbol : text);
    if (!bare)
        return symbol;
    g_free(symbol);
    return bare;
}
