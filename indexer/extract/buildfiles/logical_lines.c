#include "extract/buildfiles/logical_lines.h"

#include "extract/scan/text.h"

const char *find_logical_line_end(const struct analysis *analysis, const char *at)
{
    for (;;) {
        const char *end = find_line_end(analysis, at);
        const char *backslashes = end;
        while (backslashes > at && backslashes[-1] == '\\')
            backslashes--;
        if ((end - backslashes) % 2 == 0 || end == slice_end(analysis->text))
            return end;
        at = skip_line_end(end);
    }
}

void append_on_one_line(GString *out, struct slice text)
{
    for (const char *at = text.data, *end = slice_end(text); at < end;) {
        const char *next = skip_space(at, end);
        g_string_append_c(out, next > at ? ' ' : *at);
        at = MAX(next, at + 1);
    }
}
