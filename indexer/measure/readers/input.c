#include "measure/readers/input.h"

#include "util/count.h"
#include "util/lines.h"
#include "util/vector.h"

#include <errno.h>
#include <zlib.h>

enum { READ_SIZE = 64 << 10, LINE_LIMIT_MB = 16 };

struct input {
    gzFile file;
    const char *name;
    VECTOR(char) buffer; /* a NUL follows what it holds */
    size_t start;        /* of what has not been handed out */
    uint64_t line;
    bool is_at_end, is_cut, follows_blank, ends_in_indent, is_read_by_bytes;
    char *trouble; /* why the file ends early; reported once the lines before it are read */
    GError *error;
};

static void note_trouble(struct input *input)
{
    int code;
    gzerror(input->file, &code);
    if (code != Z_OK)
        input->trouble = g_strdup(code == Z_ERRNO       ? g_strerror(errno)
                                  : code == Z_BUF_ERROR ? "the compressed file is truncated"
                                                        : "the compressed file is damaged");
}

static void fill(struct input *input)
{
    size_t kept = input->buffer.count - input->start;
    if (input->start)
        memmove(input->buffer.items, input->buffer.items + input->start, kept);
    input->start = 0;
    size_t wanted = MAX(kept, READ_SIZE);
    vector_reserve(&input->buffer, kept + wanted + 1);
    int length = gzread(input->file, input->buffer.items + kept, (unsigned)wanted);
    input->is_at_end = length < (int)wanted;
    if (input->is_at_end)
        note_trouble(input);
    input->buffer.count = kept + (size_t)MAX(length, 0);
    input->buffer.items[input->buffer.count] = '\0';
}

struct input *input_new(int descriptor, const char *name)
{
    struct input *input = g_new0(struct input, 1);
    input->file = gzdopen(descriptor, "rb");
    input->name = name;
    fill(input);
    input->start = bom_length(input_peek(input));
    return input;
}

void input_free(struct input *input)
{
    gzclose(input->file);
    vector_release(&input->buffer);
    g_free(input->trouble);
    g_clear_error(&input->error);
    g_free(input);
}

struct slice input_peek(struct input *input)
{
    return (struct slice){input->buffer.items + input->start, input->buffer.count - input->start};
}

/* The length of the next line, which is then in the buffer with all of its line end. */
static size_t buffer_line(struct input *input)
{
    for (;;) {
        struct slice rest = input_peek(input);
        size_t length = strcspn(rest.data, "\r\n");
        if (length + 1 < rest.length || input->is_at_end || length > LINE_LIMIT_MB << 20)
            return length;
        fill(input);
    }
}

static char *next_line(struct input *input)
{
    size_t length = buffer_line(input);
    char *line = input->buffer.items + input->start;
    input->is_cut = length == input_peek(input).length;
    if (input->is_cut && length == 0 && !input->trouble)
        return NULL;
    input->line++;
    if (length > LINE_LIMIT_MB << 20)
        input_refuse(input, "the line is longer than %d MB", LINE_LIMIT_MB);
    else if (input->is_cut && input->trouble)
        input_refuse(input, "%s", input->trouble);
    else if (!input->is_cut && line[length] == '\0')
        input_refuse(input, "this is not a text file: it holds a NUL byte");
    if (input->error)
        return NULL;
    input->start += length + !input->is_cut + (line[length] == '\r' && line[length + 1] == '\n');
    while (length > 0 && g_ascii_isspace(line[length - 1]))
        length--;
    input->ends_in_indent = input->is_cut && length == 0 && *line == '\t';
    line[length] = '\0';
    return line;
}

char *input_line(struct input *input)
{
    char *line = NULL;
    input->follows_blank = false;
    while (!input->error && (line = next_line(input)) && !*line)
        input->follows_blank = true;
    return input->error ? NULL : line;
}

struct slice input_bytes(struct input *input, size_t limit, int last)
{
    input->is_read_by_bytes = true;
    if (input_peek(input).length == 0 && !input->is_at_end)
        fill(input);
    struct slice bytes = input_peek(input);
    if (bytes.length == 0 && input->trouble)
        input_refuse(input, "%s", input->trouble);
    bytes.length = input->error ? 0 : MIN(bytes.length, limit);
    const char *end = last < 0 ? NULL : memchr(bytes.data, last, bytes.length);
    bytes.length = end ? (size_t)(end + 1 - bytes.data) : bytes.length;
    input->start += bytes.length;
    return bytes;
}

bool input_line_is_cut(const struct input *input)
{
    return input->is_cut;
}

bool input_follows_blank(const struct input *input)
{
    return input->follows_blank;
}

bool input_ends_in_indent(const struct input *input)
{
    return input->ends_in_indent;
}

bool input_refuse(struct input *input, const char *format, ...)
{
    if (input->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (input->is_read_by_bytes)
        return fail(&input->error, ERROR_INVALID, "%s: %s", input->name, problem);
    return fail(&input->error, ERROR_INVALID, "%s:%" G_GUINT64_FORMAT ": %s", input->name,
                MAX(input->line, 1), problem);
}

bool input_check(const struct input *input, GError **error)
{
    if (input->error)
        g_propagate_error(error, g_error_copy(input->error));
    return !input->error;
}

bool scan_count(char **at, uint64_t *count)
{
    char *next = *at;
    uint64_t value = 0;
    for (; g_ascii_isdigit(*next); next++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *next - '0', &value))
            return false;
    if (next == *at)
        return false;
    *at = next;
    *count = MIN(value, COUNT_MAX);
    return true;
}

bool scan_u32(char **at, uint32_t *number)
{
    char *next = *at;
    uint64_t value;
    if (!scan_count(&next, &value) || value > UINT32_MAX)
        return false;
    *at = next;
    *number = (uint32_t)value;
    return true;
}

bool scan_text(char **at, const char *prefix)
{
    char *next = *at;
    for (; *prefix; prefix++)
        if (*next++ != *prefix)
            return false;
    *at = next;
    return true;
}
