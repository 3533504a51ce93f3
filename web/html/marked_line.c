#include "web/html/marked_line.h"

#include "snapshot/line_window.h"
#include "web/http/html.h"

guint marked_line_hit_count(struct line line, const struct hit *hits, guint count)
{
    guint on_line = 1;
    while (on_line < count && hits[on_line].offset < line.offset + line.text.length)
        on_line++;
    return on_line;
}

static void write_range(GString *out, struct slice text, size_t from, size_t to)
{
    html_text(out, (struct slice){text.data + from, to - from});
}

void marked_line_write(GString *out, struct line line, const struct hit *hits, guint count,
                       size_t width, enum indentation indentation)
{
    struct slice text = line.text;
    struct line_window window = line_window_around(line, hits, width);
    size_t at = window.start, end = window.end;
    if (at > 0)
        html_markup(out, "…");
    size_t first_hit = count && hits->length ? hits->offset - line.offset : end;
    while (indentation == INDENTATION_DROPPED && at < MIN(first_hit, end) &&
           g_ascii_isspace(text.data[at]))
        at++;

    for (guint i = 0; i < count; i++) {
        size_t start = hits[i].offset - line.offset;
        if (start < at || start >= end)
            continue;
        write_range(out, text, at, start);
        at = MIN(start + hits[i].length, end);
        html_markup(out, "<b>");
        write_range(out, text, start, at);
        html_markup(out, "</b>");
    }
    write_range(out, text, at, end);
    if (end < text.length)
        html_markup(out, "…");
}

bool marked_line_is_unsure(const struct hit *hits, guint count)
{
    bool is_unsure = false;
    for (guint i = 0; i < count; i++) {
        if (!hits[i].is_text && !hits[i].is_unsure)
            return false;
        is_unsure |= hits[i].is_unsure;
    }
    return is_unsure;
}
