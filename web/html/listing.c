#include "web/html/listing.h"

#include "preproc/conditions.h"
#include "snapshot/line_window.h"
#include "util/vector.h"
#include "web/html/assumed.h"
#include "web/html/entity_links.h"
#include "web/html/gutter.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* A browser lays out only the chunks near its window; listing.css knows their size. Links make a
 * page many times the size of its file, so a huge file gets none. */
enum { LINES_PER_CHUNK = 100, LINKED_BYTES = 8 << 20 };

enum { CONDITION_BYTES = 400, PLAIN_PIECE_BYTES = 64 << 10 };

struct file_listing {
    struct reply *reply;
    GString *out; /* its body */
    const struct request *request;
    const struct listing_options *options;
    bool is_code;
    u32_vector line_starts; /* of code */
    struct hit_range range;
    hit_vector *hits; /* struct hit: those in the range */
    const struct span *spans;
    size_t span_count;
    uint32_t arm;               /* of the line before */
    bool is_ruled_out;          /* likewise */
    size_t next_hit, next_span; /* the first of each that does not end before the cursor */
};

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

static uint32_t line_number_at(const u32_vector *starts, uint32_t offset)
{
    return (uint32_t)vector_count_below(starts->items, starts->count, sizeof(uint32_t), 0,
                                        offset + 1);
}

static bool is_local(const struct hit *hit)
{
    return (BIT(hit->kind) & LOCAL_KINDS) || hit->binding != NONE;
}

static void write_target(const struct file_listing *listing, const struct hit *hit)
{
    GString *out = listing->out;
    const struct request *request = listing->request;

    /* A declaration goes by its place, so that it does not lead to itself. */
    if (hit->entity && !is_local(hit) && hit->role != ROLE_DECL) {
        entity_url_of_hit(out, request, hit);
    } else if (hit->role == ROLE_REF && hit->binding != NONE) {
        html_markup(out, "#");
        html_number(out, line_number_at(&listing->line_starts, hit->binding));
    } else if (hit->role != ROLE_REF && is_local(hit) && !listing->options->is_indexed) {
        html_markup(out, "#");
        html_number(out, line_number_at(&listing->line_starts, hit->offset));
    } else if (hit->role != ROLE_REF && is_local(hit)) {
        entity_url(out, request, hit->name, 0);
        entity_url_place(out, (struct location){request->path, .offset = hit->offset});
    } else {
        url_name(out, request, hit->role == ROLE_DEF ? SEARCH_REFS : SEARCH_DEFS, hit->name);
        /* What it means is worked out when it is clicked. */
        if (listing->options->is_indexed && language_is_c_family(source_language(request->source)))
            entity_url_place(out, (struct location){request->path, .offset = hit->offset});
    }
}

/* `text` is less than the whole name where a line splice runs through it. */
static void write_name(const struct file_listing *listing, const struct hit *hit, struct slice text)
{
    GString *out = listing->out;
    const char *kind = kind_name(hit->kind);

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
    write_target(listing, hit);
    link_finish(out, listing->request, text, "");
}

static bool is_included_name(const struct span *span, struct slice text)
{
    return span->kind == SPAN_INCLUDE && text.length == span->end - span->start &&
           text.length >= sizeof "<>" && strchr("\">", text.data[text.length - 1]);
}

static void write_span(const struct file_listing *listing, const struct span *span,
                       struct slice text)
{
    GString *out = listing->out;
    if (!is_included_name(span, text)) {
        write_coloured(out, span->kind == SPAN_COMMENT ? "comment" : "string", text);
        return;
    }
    html_markup(out, "<a class=\"string\" href=\"");
    url_path(out, listing->request, "/include/", slice_of(listing->request->path));
    html_markup(out, "?name=");
    html_url_argument(out, text);
    link_finish(out, listing->request, text, "");
}

static const struct hit *hit_from(struct file_listing *listing, uint32_t offset)
{
    for (;; listing->next_hit = 0) {
        for (; listing->next_hit < listing->hits->count; listing->next_hit++) {
            const struct hit *hit = &listing->hits->items[listing->next_hit];
            /* What a macro makes lies on the macro's name, which has a link of its own. */
            if (hit->offset + hit->length > offset && (!hit->is_implicit || hit->role == ROLE_REF))
                return hit;
        }
        if (!hit_range_next(&listing->range))
            return NULL;
        source_hits_in(listing->request->source, &listing->range, listing->hits);
    }
}

static const struct span *span_from(struct file_listing *listing, uint32_t offset)
{
    for (; listing->next_span < listing->span_count; listing->next_span++) {
        if (listing->spans[listing->next_span].end > offset)
            return &listing->spans[listing->next_span];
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
static void write_code_line(struct file_listing *listing, struct line line)
{
    for (uint32_t at = line.offset; at < line.offset + line.text.length;) {
        const struct hit *hit = hit_from(listing, at);
        const struct span *span = span_from(listing, at);
        struct slice piece;

        if (hit && hit->offset <= at) {
            piece = piece_of(line, at, hit->offset + hit->length);
            /* A link holds the whole name, so one for each piece would be quadratic. */
            if (hit->offset == at)
                write_name(listing, hit, piece);
            else
                html_text(listing->out, piece);
        } else if (span && span->start <= at) {
            piece = piece_of(line, at, span->end);
            write_span(listing, span, piece);
        } else {
            piece = piece_of(line, at, MIN(hit ? hit->offset : NONE, span ? span->start : NONE));
            write_unnamed_code(listing->out, piece, at == line.offset);
        }
        at += (uint32_t)piece.length;
        reply_pack_if_long(listing->reply);
    }
}

static void write_plain_line(const struct file_listing *listing, struct line line)
{
    while (line.text.length) {
        size_t length = line_window_around(line, NULL, PLAIN_PIECE_BYTES).end;
        html_text(listing->out, (struct slice){line.text.data, length});
        line.text = (struct slice){line.text.data + length, line.text.length - length};
        reply_pack_if_long(listing->reply);
    }
}

/* A line says its conditions only if they differ from those of the line before. */
static void open_line(struct file_listing *listing, struct line line)
{
    GString *out = listing->out;
    struct source *source = listing->request->source;
    const struct target *target = listing->options->target;
    uint32_t arm = listing->is_code ? source_arm_at(source, line.offset) : NONE;
    bool is_new = arm != listing->arm;
    listing->arm = arm;
    if (target && (is_new || line.number == 1))
        listing->is_ruled_out = target_excludes_file(target, listing->request->path) ||
                                target_excludes_arm(target, source, line.offset);
    html_markup(out, listing->is_ruled_out ? "<span class=\"line off" : "<span class=\"line");
    if (is_new) {
        g_autofree char *conditions = source_condition_text(source, line.offset);
        html_markup(out, "\" data-if=\"");
        /* Each arm of a long #elif chain repeats those before it; its own test comes last. */
        size_t length = strlen(conditions), cut = length - MIN(length, CONDITION_BYTES);
        html_markup(out, cut ? "…" : "");
        html_attribute(out, slice_of(conditions + cut));
    }
    html_markup(out, "\">");
}

static void write_line(struct file_listing *listing, struct line line)
{
    GString *out = listing->out;
    open_line(listing, line);
    if (listing->options->column)
        listing->options->column(out, line.number, listing->options->column_data);
    gutter_write(out, listing->request, line);
    html_markup(out, line.number % 10 ? "<a class=\"l\" name=\"" : "<a class=\"hl\" name=\"");
    html_number(out, line.number);
    html_markup(out, "\" href=\"#");
    html_number(out, line.number);
    html_markup(out, "\">");
    html_number(out, line.number);
    html_markup(out, "</a>");
    if (listing->is_code)
        write_code_line(listing, line);
    else
        write_plain_line(listing, line);
    html_markup(out, "\n</span>");
    reply_pack_if_long(listing->reply);
}

static void write_chunks(struct file_listing *listing)
{
    struct source *source = listing->request->source;
    uint32_t count = source_line_count(source);
    for (uint32_t start = 0; start < count; start += LINES_PER_CHUNK) {
        uint32_t end = MIN(start + LINES_PER_CHUNK, count);
        html_markup(listing->out, start > 0 && end < count ? "<span class=\"chunk\">" : "<span>");
        for (uint32_t number = start + 1; number <= end; number++)
            write_line(listing, source_line(source, number));
        html_markup(listing->out, "</span>");
    }
}

void listing_write(struct reply *reply, const struct request *request,
                   const struct listing_options *options)
{
    GString *out = reply->body;
    struct source *source = request->source;
    g_autoptr(hit_vector) hits = hit_vector_new();
    bool is_huge = source_text(source).length > LINKED_BYTES;
    struct file_listing listing = {
        .reply = reply,
        .out = out,
        .request = request,
        .options = options,
        .is_code = source_language(source) != LANGUAGE_TEXT && !is_huge,
        .range = source_ranges(source),
        .hits = hits,
        .arm = NONE,
    };
    if (listing.is_code) {
        for (uint32_t number = 1; number <= source_line_count(source); number++)
            *vector_push(&listing.line_starts) = source_line(source, number).offset;
        listing.spans = source_spans(source, &listing.span_count);
    }

    html_markup(out, "<div id=\"src\" data-card=\"");
    url_path(out, request, "/card/", slice_of(request->path));
    html_markup(out, options->is_indexed ? "\" data-indexed>" : "\">");
    if (is_huge && source_language(source) != LANGUAGE_TEXT)
        html_markup(out, "<p class=\"note\">A file of this size has no colours or links.</p>");
    html_markup(out, "<pre>");
    write_chunks(&listing);
    html_markup(out, "</pre></div>\n");
    vector_release(&listing.line_starts);
}
