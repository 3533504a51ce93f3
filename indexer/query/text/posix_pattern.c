
#include "query/text/regex.h"

/* Operators that a basic expression writes after a backslash. */
static const char escaped_if_basic[] = "(){}|+?";

bool posix_pattern_is_regex(const char *pattern)
{
    return strpbrk(pattern, "$()*+.?[\\]^{|}") != NULL;
}

/* `at` follows the opening bracket. Returns what follows the closing one. */
static const char *copy_bracket(GString *out, const char *at)
{
    g_string_append_c(out, '[');
    if (*at == '^')
        g_string_append_c(out, *at++);
    for (const char *first = at; *at && (*at != ']' || at == first); at++) {
        const char *class_end = g_str_has_prefix(at, "[:") ? strstr(at, ":]") : NULL;
        if (class_end) {
            g_string_append_len(out, at, class_end + 2 - at);
            at = class_end + 1;
        } else if (*at == '-') {
            g_string_append_c(out, '-');
        } else {
            regex_append_literal(out, (struct slice){at, 1});
        }
    }
    return *at ? (g_string_append_c(out, ']'), at + 1) : at;
}

static void copy_escape(GString *out, const char *letter)
{
    if (*letter == '<' || *letter == '>')
        g_string_append(out, *letter == '<' ? "\\b(?=\\w)" : "\\b(?<=\\w)");
    else if (*letter == '`' || *letter == '\'')
        g_string_append_c(out, *letter == '`' ? '^' : '$');
    else if (strchr("bBsSwW123456789", *letter))
        g_string_append_printf(out, "\\%c", *letter);
    else
        regex_append_literal(out, (struct slice){letter, 1});
}

/* Whether `*`, `^` or `$` of a basic expression stands where it means only itself. */
static bool is_misplaced(char symbol, bool is_at_start, const char *rest)
{
    bool is_at_end = !*rest || g_str_has_prefix(rest, "\\)") || g_str_has_prefix(rest, "\\|");
    return symbol == '*' ? is_at_start : symbol == '^' ? !is_at_start : symbol == '$' && !is_at_end;
}

char *posix_pattern_translate(const char *pattern, bool is_basic)
{
    GString *out = g_string_new(NULL);
    unsigned depth = 0;
    bool is_at_start = true;
    for (const char *at = pattern; *at;) {
        bool is_escaped = at[0] == '\\' && at[1];
        const char *symbol = at + is_escaped;
        at = symbol + 1;
        bool is_operator = strchr(escaped_if_basic, *symbol) ? is_escaped == is_basic : !is_escaped;
        if (is_operator && (*symbol == ')' ? depth == 0 && !is_basic
                                           : is_basic && is_misplaced(*symbol, is_at_start, at)))
            is_operator = false;
        if (!is_operator)
            copy_escape(out, symbol);
        else if (*symbol == '[')
            at = copy_bracket(out, at);
        else
            g_string_append_c(out, *symbol);
        depth += is_operator && *symbol == '(';
        depth -= is_operator && *symbol == ')' && depth;
        is_at_start = is_operator && strchr("(|^", *symbol);
    }
    return g_string_free(out, FALSE);
}
