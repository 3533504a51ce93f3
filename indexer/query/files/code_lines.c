#include "query/files/code_lines.h"

uint32_t code_lines_count(struct source *source)
{
    struct slice text = source_text(source);
    size_t span_count, next_span = 0;
    const struct span *spans = source_spans(source, &span_count);
    uint32_t count = 0;
    bool is_counted = false;
    for (size_t at = source_line(source, 1).offset; at < text.length; at++) {
        char byte = text.data[at];
        is_counted &= byte != '\n' && byte != '\r';
        if (is_counted || g_ascii_isspace(byte))
            continue;
        while (next_span < span_count && spans[next_span].end <= at)
            next_span++;
        is_counted = next_span == span_count || at < spans[next_span].start ||
                     spans[next_span].kind != SPAN_COMMENT;
        count += is_counted;
    }
    return count;
}
