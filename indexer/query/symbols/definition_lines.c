/* The index has the extents of functions, types and macros. Those of other definitions are read
 * from the brackets of the text. */
#include "query/symbols/definition_lines.h"

#include "query/symbols/definition.h"
#include "resolve/resolve.h"

/* A file's text, and its comments and strings from some offset on. */
struct code_reader {
    struct slice text;
    const struct span *first, *next, *end;
};

static struct code_reader reader_at(struct source *source, uint32_t offset)
{
    size_t count;
    const struct span *spans = source_spans(source, &count);
    size_t below =
        vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start), offset);
    return (struct code_reader){source_text(source), spans, spans + below, spans + count};
}

static int nesting(char byte)
{
    return (byte == '(' || byte == '[' || byte == '{') -
           (byte == ')' || byte == ']' || byte == '}');
}

/* Whether a byte is that of a character literal, such as '{'. */
static bool is_quoted(struct slice text, uint32_t at)
{
    return at > 0 && at + 1 < text.length && text.data[at - 1] == '\'' && text.data[at + 1] == '\'';
}

struct extent definition_extent(struct source *source, const struct hit *hit)
{
    return hit->inferred && hit->kind == KIND_FUNCTION ? source_function_at(source, hit->offset)
                                                       : source_extent_of(source, hit);
}

/* Whether a statement goes on after a line that ends in `last`, where semicolons are optional. */
static bool is_continued(struct slice text, uint32_t line_end, char last)
{
    uint32_t next = line_end;
    while (next < text.length && g_ascii_isspace(text.data[next]))
        next++;
    return strchr("\\=+&|.,", last) || (next < text.length && strchr(".?|&", text.data[next]));
}

/* The offset of the last byte of the declaration whose name is `hit`. */
static uint32_t declaration_end(struct source *source, const struct hit *hit)
{
    uint32_t end = hit->offset;
    struct code_reader code = reader_at(source, hit->offset + hit->length);
    bool is_in_list = hit->kind == KIND_ARGUMENT || hit->kind == KIND_ENUMERATOR;
    bool ends_with_line = !language_is_c_family(source_language(source)) || hit->inferred ||
                          hit->kind == KIND_MACRO || hit->kind == KIND_LABEL;
    bool has_left_brackets = hit->inferred;
    int depth = 0, angles = 0;
    for (uint32_t at = hit->offset + hit->length; at < code.text.length; at++) {
        if (code.next < code.end && code.next->start <= at) {
            at = MAX(at, code.next->end - 1);
            end = code.next++->kind == SPAN_COMMENT ? end : at;
            continue;
        }
        char byte = (char)(is_quoted(code.text, at) ? 'x' : code.text.data[at]);
        if ((byte == '\n' || byte == '\r') && depth == 0 && ends_with_line &&
            !is_continued(code.text, at, code.text.data[end]))
            break;
        if (g_ascii_isspace(byte))
            continue;
        depth += nesting(byte);
        angles += depth ? 0 : (byte == '<') - (byte == '>' && angles > 0);
        if ((depth < 0 && (is_in_list || byte == '}' || hit->kind == KIND_LOCAL)) ||
            (depth == 0 && is_in_list && byte == '#'))
            break;
        end = at;
        /* The name is in parentheses: `int (*name)(void);`, or `DEFINE_LOCK(name)`. */
        if (depth < 0) {
            depth = 0;
            has_left_brackets = ends_with_line = true;
        }
        if (depth == 0 && (byte == ';' || (byte == ',' && !angles && !has_left_brackets)))
            break;
    }
    return end;
}

uint32_t definition_end(struct source *source, const struct hit *hit)
{
    struct extent extent = definition_extent(source, hit);
    if (!extent.name.data)
        return declaration_end(source, hit) + 1;
    struct slice text = source_text(source);
    uint32_t end = MIN(extent.end, text.length);
    while (end > hit->offset + 1 && g_ascii_isspace(text.data[end - 1]))
        end--;
    return MAX(end, hit->offset + 1);
}

uint32_t definition_last_line(struct source *source, const struct hit *hit)
{
    return source_line_number(source, definition_end(source, hit) - 1);
}

/* For the name in `typedef struct { ... } name;`, the offset of the keyword's line; else `start`.
 */
static uint32_t before_type_body(struct source *source, uint32_t start)
{
    struct line line = source_line_at(source, start);
    struct code_reader code = reader_at(source, start);
    uint32_t at = start;
    while (at > line.offset && g_ascii_isspace(code.text.data[at - 1]))
        at--;
    if (at == line.offset || code.text.data[at - 1] != '}')
        return start;
    for (int depth = 0; at-- > 0;) {
        if (code.next > code.first && code.next[-1].end > at)
            at = (--code.next)->start;
        else if (!is_quoted(code.text, at) && (depth += nesting(code.text.data[at])) == 0)
            break;
    }
    if (at == NONE)
        return start;
    while (at > 0 && g_ascii_isspace(code.text.data[at - 1]))
        at--;
    return at - (at > 0);
}

uint32_t definition_first_line(struct source *source, const struct hit *hit)
{
    struct extent extent = definition_extent(source, hit);
    uint32_t start = hit->offset;
    if (extent.name.data)
        start = MIN(start, extent.start);
    else if (resolve_signature(source, hit, &start))
        start = before_type_body(source, MIN(start, hit->offset));
    return source_line_number(source, source_comment_start(source, start));
}
