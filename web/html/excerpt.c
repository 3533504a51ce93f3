#include "web/html/excerpt.h"

#include "query/symbols/definition.h"
#include "web/html/assumed.h"
#include "web/html/marked_line.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { SHOWN_BYTES_PER_LINE = 200 };

/* One line and the hits on it. */
struct match {
    struct line line;
    const struct hit *hits;
    guint hit_count;
    struct extent function;
    uint32_t function_line;
    enum indentation indentation;
};

static void write_marked_text(GString *out, const struct match *match)
{
    marked_line_write(out, match->line, match->hits, match->hit_count, SHOWN_BYTES_PER_LINE,
                      match->indentation);
}

static void write_scope(GString *out, const struct request *request, const char *path,
                        const struct match *match)
{
    struct slice name = match->function.name;
    if (!name.data)
        return;
    html_markup(out, " <a class=\"scope\" href=\"");
    url_line(out, request, path, match->function_line);
    html_markup(out, "\">in ");
    html_text(out, name);
    /* operator() and TEST(A,B) bring their own parentheses. */
    html_markup(out, name.length && name.data[name.length - 1] == ')' ? "</a>" : "()</a>");
}

/* A local's function is on its row already. */
static void write_owner(GString *out, struct source *source, const struct hit *definition)
{
    g_autofree char *owner = definition->binding == NONE && !definition->inferred
                                 ? definition_container(source, definition)
                                 : NULL;
    html_markup(out, owner ? " in " : "");
    html_text(out, slice_of(owner ? owner : ""));
}

static void write_kind(GString *out, struct source *source, const struct match *match)
{
    for (guint i = 0; i < match->hit_count; i++) {
        const char *kind = kind_name(match->hits[i].kind);
        if (match->hits[i].role == ROLE_DEF && kind) {
            g_string_append_printf(out, " <i%s>%s",
                                   match->hits[i].inferred ? " class=\"inferred\"" : "", kind);
            write_owner(out, source, &match->hits[i]);
            html_markup(out, match->hits[i].inferred ? ", inferred from " : "");
            if (match->hits[i].inferred)
                html_text(out, source_inferred_from(source, &match->hits[i]));
            html_markup(out, "</i>");
            return;
        }
    }
}

static void write_match(GString *out, const struct request *request, const char *path,
                        const struct match *match)
{
    html_markup(out, "<span class=\"match\"><a class=\"s\" href=\"");
    url_line(out, request, path, match->line.number);
    html_markup(out, "\"><span class=\"l\">");
    html_number(out, match->line.number);
    html_markup(out, "</span> ");
    write_marked_text(out, match);
    html_markup(out, "</a>");
    write_scope(out, request, path, match);
    write_kind(out, request->source, match);
    assumed_write_conditions(out, request, match->hits);
    if (marked_line_is_unsure(match->hits, match->hit_count))
        html_markup(out, " <span class=\"unsure\" title=\"This may mean another symbol of the same "
                         "name\">unsure</span>");
    measured_notes(out, request, match->line.number, match->hits, match->hit_count);
    html_markup(out, "</span>\n");
}

/* Moves `match` on to the line of hits[0]. Lines are asked for in rising order, which is cheap. */
static void advance(struct match *match, struct source *source, const struct hit *hits, guint count)
{
    struct extent function = source_function_at(source, hits[0].offset);
    bool is_known = match->function.name.data && match->function.start == function.start;
    if (function.name.data && !is_known)
        match->function_line = source_line_at(source, function.start).number;
    match->function = function;

    match->line = source_line_at(source, hits[0].offset);
    match->hits = hits;
    match->hit_count = marked_line_hit_count(match->line, hits, count);
}

/* Returns the number of the last line written, or that before `first`. */
static uint32_t write_context(GString *out, struct source *source, uint32_t first, uint32_t last)
{
    last = MIN(last, source_line_count(source));
    for (uint32_t number = first; number <= last; number++) {
        html_markup(out, "<span class=\"context\"><span class=\"l\">");
        html_number(out, number);
        html_markup(out, "</span> ");
        write_marked_text(out, &(struct match){.line = source_line(source, number),
                                               .indentation = INDENTATION_KEPT});
        html_markup(out, "</span>\n");
    }
    return MAX(last, first - 1);
}

/* The lines of one file, while they are written. */
struct excerpt {
    GString *out;
    struct reply *reply; /* whose body `out` is, if it may be packed; else NULL */
    const struct request *request;
    const char *path;
    guint context;
    struct match match;
    uint32_t written, context_end; /* numbers of lines */
};

static void add_hits(struct excerpt *excerpt, const hit_vector *hits)
{
    GString *out = excerpt->out;
    struct source *source = excerpt->request->source;
    struct match *match = &excerpt->match;
    match->indentation = excerpt->context ? INDENTATION_KEPT : INDENTATION_DROPPED;
    for (size_t next = 0; next < hits->count; next += match->hit_count) {
        advance(match, source, &hits->items[next], hits->count - next);
        uint32_t number = match->line.number;
        if (number <= excerpt->written)
            continue;
        uint32_t written =
            write_context(out, source, excerpt->written + 1, MIN(excerpt->context_end, number - 1));
        uint32_t first = MAX(written + 1, number - MIN(number, excerpt->context));
        if (excerpt->context && written && first > written + 1)
            html_markup(out, "<span class=\"gap\"></span>\n");
        write_context(out, source, first, number - 1);
        write_match(out, excerpt->request, excerpt->path, match);
        excerpt->written = number;
        excerpt->context_end = number + excerpt->context;
        if (excerpt->reply)
            reply_pack_if_long(excerpt->reply);
    }
}

void excerpt_write(GString *out, const struct request *request, const char *path,
                   const hit_vector *hits, guint context)
{
    struct excerpt excerpt = {.out = out, .request = request, .path = path, .context = context};
    add_hits(&excerpt, hits);
    write_context(out, request->source, excerpt.written + 1, excerpt.context_end);
}

void excerpt_write_all(struct reply *reply, const struct request *request, struct search *search,
                       const struct indexed_file *file, guint context)
{
    struct excerpt excerpt = {.out = reply->body,
                              .reply = reply,
                              .request = request,
                              .path = file->path,
                              .context = context};
    g_autoptr(hit_vector) hits = hit_vector_new();
    for (struct hit_range range = source_ranges(request->source); hit_range_next(&range);) {
        search_hits_in(search, request->source, file, &range, hits);
        add_hits(&excerpt, hits);
    }
    write_context(reply->body, request->source, excerpt.written + 1, excerpt.context_end);
}
