#include "cli/compat/cscope.h"

#include "snapshot/line_window.h"
#include "util/vector.h"

/* A generated line may hold thousands of functions, and it has a row for each. */
enum { TEXT_BYTES_MAX = 1000 };

void cscope_row_start(GString *rows, const char *path, struct slice context, uint32_t line)
{
    /* Editors count on one line a row, and on one word for `operator new` too. */
    for (; *path; path++)
        g_string_append_c(rows, *path == '\n' ? '?' : *path);
    g_string_append_c(rows, ' ');
    context = context.data ? context : slice_of("<global>");
    for (size_t i = 0; i < context.length; i++)
        g_string_append_c(rows, (unsigned char)context.data[i] <= ' ' ? '_' : context.data[i]);
    g_string_append_printf(rows, " %u ", line);
}

void cscope_row_end(GString *rows, struct slice text)
{
    for (size_t i = 0; i < text.length; i++)
        g_string_append_c(rows, text.data[i] ? text.data[i] : ' ');
    g_string_append_c(rows, '\n');
}

void cscope_row_of_code(GString *rows, const char *path, struct slice context,
                        struct source *source, const struct hit *hit)
{
    struct line line = source_line_at(source, hit->offset);
    struct line_window window = line_window_around(line, hit, TEXT_BYTES_MAX);
    cscope_row_start(rows, path, context, line.number);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    size_t next = vector_count_below(spans, count, sizeof *spans, offsetof(struct span, end),
                                     line.offset + window.start);
    size_t start = rows->len;
    bool owes_blank = false;
    for (size_t column = window.start; column < window.end; column++) {
        size_t offset = line.offset + column;
        while (next < count && spans[next].end <= offset)
            next++;
        bool is_in_span = next < count && spans[next].start <= offset;
        char byte = line.text.data[column];
        if (is_in_span ? spans[next].kind == SPAN_COMMENT || !byte : (unsigned char)byte <= ' ') {
            owes_blank = rows->len > start;
            continue;
        }
        if (owes_blank)
            g_string_append_c(rows, ' ');
        owes_blank = false;
        g_string_append_c(rows, byte);
    }
    g_string_append_c(rows, '\n');
}
