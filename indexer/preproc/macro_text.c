#include "preproc/macro_text.h"

#include "facts/name.h"

/* Of one macro's definition. */
enum { DEFINITION_BYTES_MAX = 1 << 20 };

bool piece_is_name(const struct piece *piece)
{
    return is_name_byte(piece->text[0]) && !g_ascii_isdigit(piece->text[0]);
}

size_t pieces_closer(const struct piece *pieces, size_t count, size_t open)
{
    size_t depth = 0;
    for (size_t at = open; at < count; at++) {
        depth += piece_is(&pieces[at], '(');
        if (piece_is(&pieces[at], ')') && --depth == 0)
            return at;
    }
    return count;
}

size_t pieces_enclosing_call(const piece_vector *pieces, size_t at)
{
    size_t depth = 0;
    for (size_t before = at; before-- > 1;) {
        const struct piece *piece = &pieces->items[before];
        depth += piece_is(piece, ')');
        if (piece_is(piece, '(') && depth-- == 0)
            return piece_is_name(piece - 1) ? before - 1 : at;
    }
    return at;
}

/* Appends the pieces of one line from `at` on; returns where the next line's start. */
static uint32_t read_line(struct line line, uint32_t at, const struct span **span,
                          const struct span *spans_end, GStringChunk *strings, piece_vector *pieces)
{
    uint32_t end = line.offset + (uint32_t)line.text.length;
    g_autoptr(GString) text = g_string_new(NULL);
    for (bool is_spaced = at == line.offset; at < end;) {
        const char *bytes = line.text.data + (at - line.offset);
        uint32_t length = 1;
        bool is_blank = g_ascii_isspace(*bytes) || *bytes == '\\' || *bytes == 0;
        if (*span < spans_end && (*span)->start <= at) {
            length = (*span)->end - at;
            is_blank = (*span)++->kind == SPAN_COMMENT;
            g_string_assign(text, "\"\"");
        } else {
            while (at + length < end &&
                   (is_name_byte(*bytes) ? is_name_byte(bytes[length])
                                         : *bytes == '#' && bytes[length] == '#'))
                length++;
            g_string_append_len(g_string_truncate(text, 0), bytes, length);
        }
        if (!is_blank)
            *vector_push(pieces) =
                (struct piece){.text = g_string_chunk_insert_const(strings, text->str),
                               .offset = at,
                               .is_spaced = is_spaced};
        is_spaced = is_blank;
        at += length;
    }
    return at;
}

static bool is_continued(struct slice line)
{
    while (line.length && g_ascii_isspace(line.data[line.length - 1]))
        line.length--;
    return line.length && line.data[line.length - 1] == '\\';
}

void pieces_read(struct source *source, uint32_t start, uint32_t end, bool is_directive,
                 GStringChunk *strings, piece_vector *pieces)
{
    static const struct span no_span;
    size_t span_count;
    const struct span *spans = source_spans(source, &span_count);
    spans = spans ? spans : &no_span;
    const struct span *spans_end = spans + span_count;
    const struct span *span = spans + vector_count_below(spans, span_count, sizeof *spans,
                                                         offsetof(struct span, end), start + 1);
    uint32_t at = start;
    for (struct line line = source_line_at(source, at); line.number && at < end;) {
        at = read_line(line, at, &span, spans_end, strings, pieces);
        if (at > line.offset + line.text.length) { /* a comment or a literal went on */
            line = source_line_at(source, at);
        } else if (is_directive && !is_continued(line.text)) {
            break;
        } else {
            line = source_line(source, line.number + 1);
            at = line.offset;
        }
    }
}

/* Returns where the body starts. */
static size_t read_parameters(struct macro *macro, GStringChunk *strings)
{
    const struct piece *pieces = macro->body.items;
    size_t close = pieces_closer(pieces, macro->body.count, 1);
    for (size_t at = 2; at < close; at++) {
        if (piece_is_name(&pieces[at]))
            *vector_push(&macro->parameters) = pieces[at].text;
        if (!piece_is(&pieces[at], '.') || macro->is_variadic)
            continue;
        macro->is_variadic = true;
        if (!piece_is_name(&pieces[at - 1]))
            *vector_push(&macro->parameters) = g_string_chunk_insert_const(strings, "__VA_ARGS__");
    }
    return MIN(close + 1, macro->body.count);
}

struct macro *macro_read(struct source *source, const struct indexed_file *file, uint32_t offset,
                         GStringChunk *strings)
{
    struct macro *macro = g_new(struct macro, 1);
    *macro = (struct macro){.name = "", .file = *file, .offset = offset};
    macro->file.path = g_string_chunk_insert_const(strings, file->path);
    piece_vector *body = &macro->body;
    pieces_read(source, offset, offset + DEFINITION_BYTES_MAX, true, strings, body);
    if (body->count == 0)
        return macro;
    macro->name = body->items[0].text;
    macro->has_parameters =
        body->count > 1 && piece_is(&body->items[1], '(') && !body->items[1].is_spaced;
    size_t start = macro->has_parameters ? read_parameters(macro, strings) : 1;
    body->count -= start;
    memmove(body->items, body->items + start, body->count * sizeof *body->items);
    return macro;
}

void macro_free(void *macro)
{
    vector_release(&((struct macro *)macro)->parameters);
    vector_release(&((struct macro *)macro)->body);
    g_free(macro);
}
