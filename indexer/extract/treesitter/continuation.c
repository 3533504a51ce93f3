#include "extract/treesitter/continuation.h"

#include "extract/scan/text.h"

/* The offset of the last byte of the string that opens at `at`. */
static size_t string_end(struct slice text, size_t at)
{
    const char *start = text.data + at;
    bool is_triple = at + 2 < text.length && start[1] == *start && start[2] == *start;
    struct slice quotes = {start, is_triple ? 3 : 1};
    for (at += quotes.length; at < text.length; at += text.data[at] == '\\' ? 2 : 1) {
        if (slice_starts_with(slice_from(text, at), quotes))
            return at + quotes.length - 1;
        if (text.data[at] == '\n' && !is_triple)
            break;
    }
    return at;
}

/* Blanks the line end at `at`, with the comment or the backslash that starts there. */
static void blank_line_end(struct slice text, uint32_t at, char *joined, mark_vector *marks)
{
    uint32_t end = (uint32_t)line_end_from(text, at);
    if (text.data[at] == '#')
        *vector_push(marks) =
            (struct mark){{at, end}, .capture = {.type = MARK_PROSE, .value = SPAN_COMMENT}};
    memset(joined + at, ' ', end + 1 - at);
}

char *continuation_join(struct slice text, mark_vector *marks)
{
    char *joined = g_memdup2(text.data, text.length);
    u32_vector line_ends = {0};
    u32_vector brackets = {0}; /* for each that is open: how many line ends came before it */
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (byte == '"' || byte == '\'') {
            at = string_end(text, at);
        } else if (byte == '\n' || byte == '#' || byte == '\\') {
            *vector_push(&line_ends) = (uint32_t)at;
            at = line_end_from(text, at);
        } else if (byte == '(' || byte == '[' || byte == '{') {
            *vector_push(&brackets) = (uint32_t)line_ends.count;
        } else if ((byte == ')' || byte == ']' || byte == '}') && brackets.count) {
            for (size_t before = brackets.items[--brackets.count]; line_ends.count > before;)
                blank_line_end(text, line_ends.items[--line_ends.count], joined, marks);
        }
    }
    vector_release(&line_ends);
    vector_release(&brackets);
    return joined;
}
