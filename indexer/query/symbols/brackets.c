#include "query/symbols/brackets.h"

enum { ATTRIBUTE_BYTES_MAX = 4000 };

uint32_t source_opening_bracket(struct source *source, uint32_t close, uint32_t floor)
{
    struct slice text = source_text(source);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    size_t below =
        vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start), close + 1);
    int depth = 0;
    for (uint32_t at = close + 1; at-- > floor;) {
        if (below && spans[below - 1].end > at)
            at = spans[--below].start;
        else if (!is_quoted_byte(text, at) && (depth += bracket_nesting(text.data[at])) == 0)
            return at;
    }
    return NONE;
}

/* The line on which the parentheses or square brackets that end `line` open; else `line`. */
static struct line line_of_opening(struct source *source, struct line line)
{
    size_t length = line.text.length;
    while (length && g_ascii_isspace(line.text.data[length - 1]))
        length--;
    if (!length || !strchr(")]", line.text.data[length - 1]))
        return line;
    uint32_t close = line.offset + (uint32_t)length - 1;
    uint32_t open = source_opening_bracket(source, close, close - MIN(close, ATTRIBUTE_BYTES_MAX));
    return open == NONE ? line : source_line_at(source, open);
}

uint32_t source_attributes_start(struct source *source, uint32_t offset)
{
    struct line top = source_line_at(source, offset);
    while (top.number > 1 && !language_has_preprocessor(source_language(source))) {
        struct line above = source_line(source, top.number - 1);
        above = line_of_opening(source, above);
        struct slice text = slice_skip_space(above.text);
        if (!slice_starts_with(text, slice_of("@")) && !slice_starts_with(text, slice_of("#[")))
            break;
        top = above;
    }
    return top.offset;
}
