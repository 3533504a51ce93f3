#include "query/doc_comment.h"

#include "base/lines.h"

static void append_stripped(GString *out, struct slice text, struct span span)
{
    g_autofree char *comment = g_strndup(text.data + span.start, span.end - span.start);
    if (g_str_has_prefix(comment, "/*") && g_str_has_suffix(comment + 2, "*/"))
        comment[strlen(comment) - 2] = '\0';
    struct slice lines = slice_of(comment);
    for (size_t at = 0; at < lines.length; at = next_line_from(lines, at)) {
        g_autofree char *line = g_strndup(comment + at, line_end_from(lines, at) - at);
        const char *words = g_strstrip(line);
        words += strspn(words, at ? "*" : *words == '/' ? "/*!<" : "#;");
        words += *words == ' ';
        if (*words || out->len)
            g_string_append_printf(out, "%s\n", words);
    }
}

/* Whether only blanks lie between two offsets, with at most `line_ends` line ends among them. */
static bool is_blank(struct slice text, uint32_t from, uint32_t to, uint32_t line_ends)
{
    for (uint32_t at = from; at < to; at++)
        if (!g_ascii_isspace(text.data[at]))
            return false;
    return from <= to && line_end_count((struct slice){text.data + from, to - from}) <= line_ends;
}

char *source_doc_comment(struct source *source, uint32_t start, const struct hit *hit)
{
    struct slice text = source_text(source);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    struct line line = source_line_at(source, hit->offset);
    size_t line_end = line.offset + line.text.length;
    size_t end = 0;
    for (size_t high = count; end < high;) {
        size_t middle = end + (high - end) / 2;
        if (spans[middle].start < line_end)
            end = middle + 1;
        else
            high = middle;
    }
    size_t first = end;
    if (end && spans[end - 1].kind == SPAN_COMMENT && spans[end - 1].start > hit->offset &&
        is_blank(text, MIN(spans[end - 1].end, line_end), line_end, 0)) {
        first--;
    } else {
        uint32_t below = source_line_at(source, start).offset;
        while (end && spans[end - 1].start >= below)
            first = --end;
        for (; first && spans[first - 1].kind == SPAN_COMMENT; below = spans[--first].start) {
            struct span above = spans[first - 1];
            if (!is_blank(text, above.end, below, 1) ||
                !is_blank(text, source_line_at(source, above.start).offset, above.start, 0))
                break;
        }
    }
    g_autoptr(GString) comment = g_string_new(NULL);
    for (; first < end; first++)
        append_stripped(comment, text, spans[first]);
    return *g_strchomp(comment->str) ? g_strdup(comment->str) : NULL;
}
