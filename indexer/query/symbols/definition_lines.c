/* The index has the extents of functions, types and macros. Those of other definitions are read
 * from the brackets of the text. */
#include "query/symbols/definition_lines.h"

#include "query/symbols/brackets.h"
#include "query/symbols/doc_comment.h"
#include "resolve/resolve.h"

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
    struct slice text = source_text(source);
    size_t count;
    const struct span *spans = source_spans(source, &count);
    size_t next = vector_count_below(spans, count, sizeof *spans, offsetof(struct span, start),
                                     hit->offset + hit->length);
    bool is_in_list = hit->kind == KIND_ARGUMENT || hit->kind == KIND_ENUMERATOR;
    bool ends_with_line = !language_is_c_family(source_language(source)) || hit->inferred ||
                          hit->kind == KIND_MACRO || hit->kind == KIND_LABEL;
    bool has_left_brackets = hit->inferred;
    int depth = 0, angles = 0;
    for (uint32_t at = hit->offset + hit->length; at < text.length; at++) {
        if (next < count && spans[next].start <= at) {
            at = MAX(at, spans[next].end - 1);
            end = spans[next++].kind == SPAN_COMMENT ? end : at;
            continue;
        }
        char byte = (char)(is_quoted_byte(text, at) ? 'x' : text.data[at]);
        if ((byte == '\n' || byte == '\r') && depth == 0 && ends_with_line &&
            !is_continued(text, at, text.data[end]))
            break;
        if (g_ascii_isspace(byte))
            continue;
        depth += bracket_nesting(byte);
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

/* For the name in `typedef struct {...} name;`, an offset on the keyword's line; else `start`. */
static uint32_t before_type_body(struct source *source, uint32_t start)
{
    const char *text = source_text(source).data;
    uint32_t line_start = source_line_at(source, start).offset, at = start;
    while (at > line_start && g_ascii_isspace(text[at - 1]))
        at--;
    at = at > line_start && text[at - 1] == '}' ? source_opening_bracket(source, at - 1, 0) : NONE;
    if (at == NONE)
        return start;
    while (at > 0 && g_ascii_isspace(text[at - 1]))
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
