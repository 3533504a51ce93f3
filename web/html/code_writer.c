#include "web/html/code_writer.h"

#include "snapshot/line_window.h"
#include "web/html/entity_links.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* Links make a page many times the size of its file, so a huge file gets none. */
enum { LINKED_BYTES = 8 << 20, PLAIN_PIECE_BYTES = 64 << 10 };

static void write_coloured(GString *out, const char *style, struct slice text)
{
    html_markup(out, "<span class=\"");
    html_markup(out, style);
    html_markup(out, "\">");
    html_text(out, text);
    html_markup(out, "</span>");
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static size_t word_end(struct slice code, size_t at)
{
    bool is_number = g_ascii_isdigit(code.data[at]);
    for (at++; at < code.length; at++) {
        char byte = code.data[at];
        if (!is_word_byte(byte) && !(is_number && (byte == '.' || byte == '\'')))
            break;
    }
    return at;
}

/* The length of a leading "#  define", or 0. */
static size_t directive_length(struct slice code)
{
    size_t at = 0;
    while (at < code.length && g_ascii_isspace(code.data[at]))
        at++;
    if (at == code.length || code.data[at++] != '#')
        return 0;
    while (at < code.length && g_ascii_isspace(code.data[at]))
        at++;
    return at < code.length && g_ascii_isalpha(code.data[at]) ? word_end(code, at) : 0;
}

/* Code between names, comments and strings. The index knows every name, so a word that is left
 * is a keyword, in just the dialect that the file was read as. */
static void write_unnamed_code(GString *out, struct slice code, bool starts_line)
{
    size_t at = starts_line ? directive_length(code) : 0;
    if (at > 0)
        write_coloured(out, "directive", (struct slice){code.data, at});

    while (at < code.length) {
        size_t start = at;
        while (at < code.length && !is_word_byte(code.data[at]))
            at++;
        html_text(out, (struct slice){code.data + start, at - start});
        if (at == code.length)
            break;
        start = at;
        at = word_end(code, start);
        write_coloured(out, g_ascii_isdigit(code.data[start]) ? "number" : "keyword",
                       (struct slice){code.data + start, at - start});
    }
}

static void write_line_url(const struct code_writer *writer, uint32_t offset)
{
    const u32_vector *starts = &writer->line_starts;
    html_markup(writer->out, writer->text_url);
    html_markup(writer->out, "#");
    html_number(writer->out,
                vector_count_below(starts->items, starts->count, sizeof(uint32_t), 0, offset + 1));
}

static bool is_local(const struct hit *hit)
{
    return (BIT(hit->kind) & LOCAL_KINDS) || hit->binding != NONE;
}

static void write_target(const struct code_writer *writer, const struct hit *hit)
{
    GString *out = writer->out;
    const struct request *request = writer->request;

    /* A declaration goes by its place, so that it does not lead to itself. */
    if (hit->entity && !is_local(hit) && hit->role != ROLE_DECL) {
        entity_url_of_hit(out, request, hit);
    } else if (hit->role == ROLE_REF && hit->binding != NONE) {
        write_line_url(writer, hit->binding);
    } else if (hit->role != ROLE_REF && is_local(hit) && !writer->is_indexed) {
        write_line_url(writer, hit->offset);
    } else if (hit->role != ROLE_REF && is_local(hit)) {
        entity_url(out, request, hit->name, 0);
        entity_url_place(out, (struct location){writer->request->path, .offset = hit->offset});
    } else {
        url_name(out, request, hit->role == ROLE_DEF ? SEARCH_REFS : SEARCH_DEFS, hit->name);
        /* What it means is worked out when it is clicked. */
        if (writer->is_indexed && (language_is_c_family(source_language(writer->source)) ||
                                   language_is_build(source_language(writer->source))))
            entity_url_place(out, (struct location){writer->request->path, .offset = hit->offset});
    }
}

/* `text` is less than the whole name where a line splice runs through it. */
static void write_name(const struct code_writer *writer, const struct hit *hit, struct slice text)
{
    GString *out = writer->out;
    const char *kind = kind_name(hit->kind);
    if (!writer->text_url && is_local(hit)) {
        html_text(out, text);
        return;
    }
    html_markup(out, "<a class=\"intelliWindow-symbol");
    if (hit->role == ROLE_DEF)
        html_markup(out, " def");
    if (hit->access & ACCESS_CALL)
        html_markup(out, " call");
    if (kind) {
        html_markup(out, " ");
        html_markup(out, kind);
    }
    if (hit->role == ROLE_DEF && !is_local(hit)) {
        html_markup(out, "\" name=\"");
        html_attribute(out, hit->name);
    }
    /* The `=` of a call of `operator=`, for one. */
    if (!slice_equal(text, hit->name)) {
        html_markup(out, "\" data-name=\"");
        html_attribute(out, hit->name);
    }
    if (hit->binding != NONE) {
        html_markup(out, "\" data-local=\"");
        html_number(out, hit->binding);
    }
    html_markup(out, "\" href=\"");
    write_target(writer, hit);
    link_finish(out, writer->request, text, "");
}

static bool is_included_name(const struct span *span, struct slice text)
{
    return span->kind == SPAN_INCLUDE && text.length == span->end - span->start &&
           text.length >= sizeof "<>" && strchr("\">", text.data[text.length - 1]);
}

static void write_span(const struct code_writer *writer, const struct span *span, struct slice text)
{
    GString *out = writer->out;
    if (!*writer->request->path || !is_included_name(span, text)) {
        write_coloured(out, span->kind == SPAN_COMMENT ? "comment" : "string", text);
        return;
    }
    html_markup(out, "<a class=\"string\" href=\"");
    url_path(out, writer->request, "/include/", slice_of(writer->request->path));
    html_markup(out, "?name=");
    html_url_argument(out, text);
    link_finish(out, writer->request, text, "");
}

static const struct hit *hit_from(struct code_writer *writer, uint32_t offset)
{
    for (;; writer->next_hit = 0) {
        for (; writer->next_hit < writer->hits->count; writer->next_hit++) {
            const struct hit *hit = &writer->hits->items[writer->next_hit];
            /* What a macro makes lies on the macro's name, which has a link of its own. */
            if (hit->offset + hit->length > offset && (!hit->is_implicit || hit->role == ROLE_REF))
                return hit;
        }
        if (!hit_range_next(&writer->range))
            return NULL;
        source_hits_in(writer->source, &writer->range, writer->hits);
    }
}

static const struct span *span_from(struct code_writer *writer, uint32_t offset)
{
    for (; writer->next_span < writer->span_count; writer->next_span++) {
        if (writer->spans[writer->next_span].end > offset)
            return &writer->spans[writer->next_span];
    }
    return NULL;
}

/* The text of `line` from the file offset `from` up to `to` or the line's end. */
static struct slice piece_of(struct line line, uint32_t from, uint32_t to)
{
    size_t start = from - line.offset;
    return (struct slice){line.text.data + start, MIN(to - from, line.text.length - start)};
}

/* No element stays open across a line end, so that every line stands alone. */
static void write_code(struct code_writer *writer, struct line line, uint32_t from)
{
    for (uint32_t at = from; at < line.offset + line.text.length;) {
        const struct hit *hit = hit_from(writer, at);
        const struct span *span = span_from(writer, at);
        struct slice piece;

        if (hit && hit->offset <= at) {
            piece = piece_of(line, at, hit->offset + hit->length);
            /* A link holds the whole name, so one for each piece would be quadratic. */
            if (hit->offset == at)
                write_name(writer, hit, piece);
            else
                html_text(writer->out, piece);
        } else if (span && span->start <= at) {
            /* A string may hold a name, as `.compatible = "acme,uart"` does. */
            piece = piece_of(line, at, MIN(span->end, hit ? hit->offset : NONE));
            write_span(writer, span, piece);
        } else {
            piece = piece_of(line, at, MIN(hit ? hit->offset : NONE, span ? span->start : NONE));
            write_unnamed_code(writer->out, piece, at == line.offset);
        }
        at += (uint32_t)piece.length;
        if (writer->reply)
            reply_pack_if_long(writer->reply);
    }
}

static void write_plain(const struct code_writer *writer, struct line line)
{
    while (line.text.length) {
        size_t length = line_window_around(line, NULL, PLAIN_PIECE_BYTES).end;
        html_text(writer->out, (struct slice){line.text.data, length});
        line.text = (struct slice){line.text.data + length, line.text.length - length};
        if (writer->reply)
            reply_pack_if_long(writer->reply);
    }
}

void code_writer_begin(struct code_writer *writer)
{
    struct source *source = writer->source;
    writer->is_code =
        source_language(source) != LANGUAGE_TEXT && source_text(source).length <= LINKED_BYTES;
    writer->range = source_ranges(source);
    writer->hits = hit_vector_new();
    if (!writer->is_code)
        return;
    for (uint32_t number = 1; number <= source_line_count(source); number++)
        *vector_push(&writer->line_starts) = source_line(source, number).offset;
    writer->spans = source_spans(source, &writer->span_count);
}

void code_writer_end(struct code_writer *writer)
{
    g_clear_pointer(&writer->hits, hit_vector_free);
    vector_release(&writer->line_starts);
}

void code_writer_write(struct code_writer *writer, struct line line, size_t start, size_t end)
{
    line.text.length = end;
    if (writer->is_code)
        write_code(writer, line, line.offset + (uint32_t)start);
    else
        write_plain(writer, (struct line){.text = {line.text.data + start, end - start}});
}
