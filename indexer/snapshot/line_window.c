#include "snapshot/line_window.h"

enum { MAX_CONTINUATION_BYTES = 3 };

static bool is_inside_character(struct slice text, size_t offset)
{
    return offset > 0 && offset < text.length && (text.data[offset] & 0xC0) == 0x80;
}

struct line_window line_window_around(struct line line, const struct hit *hit, size_t limit)
{
    if (line.text.length <= limit)
        return (struct line_window){0, line.text.length};

    size_t token = hit ? hit->offset - line.offset : 0;
    size_t margin = hit && hit->length < limit ? (limit - hit->length) / 2 : 0;
    size_t start = MIN(token - MIN(token, margin), line.text.length - limit);
    size_t end = start + limit;
    for (int i = 0; i < MAX_CONTINUATION_BYTES; i++) {
        start += is_inside_character(line.text, start);
        end -= is_inside_character(line.text, end);
    }
    return (struct line_window){start, end};
}
