#include "query/symbols/doc_comment.h"

#include "query/symbols/brackets.h"
#include "query/symbols/option.h"
#include "util/lines.h"

/* Removes the brackets of a long comment of Lua, such as `--[=[ text ]=]`. */
static void strip_long_brackets(char *comment)
{
    if (!g_str_has_prefix(comment, "--["))
        return;
    char *open = comment + strlen("--");
    size_t width = strspn(open + 1, "=") + strlen("[[");
    if (open[width - 1] != '[' || strlen(open) < 2 * width)
        return;
    open[strlen(open) - width] = '\0';
    memmove(open, open + width, strlen(open + width) + 1);
}

static void append_stripped(GString *out, struct slice text, struct span span)
{
    g_autofree char *comment = g_strndup(text.data + span.start, span.end - span.start);
    if (g_str_has_prefix(comment, "/*") && g_str_has_suffix(comment + 2, "*/"))
        comment[strlen(comment) - 2] = '\0';
    strip_long_brackets(comment);
    struct slice lines = slice_of(comment);
    for (size_t at = 0; at < lines.length; at = next_line_from(lines, at)) {
        g_autofree char *line = g_strndup(comment + at, line_end_from(lines, at) - at);
        const char *words = g_strstrip(line);
        words += strspn(words, at ? "*" : *words == '/' ? "/*!<" : *words == '-' ? "-" : "#;");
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

/* The string that opens the block of a head, as in Python; or NULL. `at` is in the head. */
static const struct span *opening_string(struct slice text, uint32_t at, const struct span *span,
                                         const struct span *end)
{
    bool is_in_block = false;
    for (int depth = 0; at < text.length && span < end;) {
        if (span->start <= at) {
            if (is_in_block && span->kind == SPAN_STRING)
                return span;
            at = MAX(at, span->end);
            span++;
            continue;
        }
        char byte = text.data[at++];
        if (is_in_block ? !g_ascii_isspace(byte) : depth <= 0 && strchr("\n\r;=", byte))
            break;
        depth += (strchr("([{", byte) != NULL) - (strchr(")]}", byte) != NULL);
        is_in_block |= byte == ':' && depth == 0;
    }
    return NULL;
}

/* What stands between its triple quotes, less the indentation of its lines; or NULL. */
static char *docstring_text(struct slice text, struct span span)
{
    const size_t quotes = 3;
    g_autofree char *string = g_strndup(text.data + span.start, span.end - span.start);
    const char *open = string + strspn(string, "rRuU");
    if (strlen(open) < 2 * quotes || strspn(open, "\"'") < quotes)
        return NULL;
    struct slice lines = {open + quotes, strlen(open) - 2 * quotes};
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t at = 0; at < lines.length; at = next_line_from(lines, at)) {
        g_autofree char *line = g_strndup(lines.data + at, line_end_from(lines, at) - at);
        g_string_append_printf(out, "%s\n", g_strstrip(line));
    }
    return *g_strstrip(out->str) ? g_strdup(out->str) : NULL;
}

uint32_t source_comment_start(struct source *source, uint32_t start)
{
    struct slice text = source_text(source);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    uint32_t below = source_attributes_start(source, start);
    size_t first =
        vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start), below);
    for (; first && spans[first - 1].kind == SPAN_COMMENT; below = spans[--first].start) {
        struct span above = spans[first - 1];
        if (!is_blank(text, above.end, below, 1) ||
            !is_blank(text, source_line_at(source, above.start).offset, above.start, 0))
            break;
    }
    return below;
}

char *source_doc_comment(struct source *source, uint32_t start, const struct hit *hit)
{
    struct slice text = source_text(source);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    const struct span *opening = hit->kind == KIND_FUNCTION || hit->kind == KIND_CLASS
                                     ? opening_string(text, hit->offset, spans, spans + count)
                                     : NULL;
    char *docstring = opening ? docstring_text(text, *opening) : option_help(source, hit);
    if (docstring)
        return docstring;
    struct line line = source_line_at(source, hit->offset);
    size_t line_end = line.offset + line.text.length;
    size_t end =
        vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start), line_end);
    size_t first = end;
    if (end && spans[end - 1].kind == SPAN_COMMENT && spans[end - 1].start > hit->offset &&
        is_blank(text, MIN(spans[end - 1].end, line_end), line_end, 0)) {
        first--;
    } else {
        uint32_t below = source_attributes_start(source, start);
        while (end && spans[end - 1].start >= below)
            first = --end;
        uint32_t top = source_comment_start(source, start);
        while (first && spans[first - 1].start >= top)
            first--;
    }
    g_autoptr(GString) comment = g_string_new(NULL);
    for (; first < end; first++)
        append_stripped(comment, text, spans[first]);
    return *g_strchomp(comment->str) ? g_strdup(comment->str) : NULL;
}
