#include "web/html/listing.h"

#include "preproc/conditions.h"
#include "web/html/assumed.h"
#include "web/html/code_writer.h"
#include "web/html/gutter.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* A browser lays out only the chunks near its window; listing.css knows their size. */
enum { LINES_PER_CHUNK = 100 };

enum { CONDITION_BYTES = 400 };

struct file_listing {
    struct reply *reply;
    GString *out; /* its body */
    const struct request *request;
    const struct listing_options *options;
    struct code_writer code;
    uint32_t arm;      /* of the line before */
    bool is_ruled_out; /* likewise */
};

/* A line says its conditions only if they differ from those of the line before. */
static void open_line(struct file_listing *listing, struct line line)
{
    GString *out = listing->out;
    struct source *source = listing->request->source;
    const struct target *target = listing->options->target;
    uint32_t arm = listing->code.is_code ? source_arm_at(source, line.offset) : NONE;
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
    code_writer_write(&listing->code, line, 0, line.text.length);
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
    struct file_listing listing = {
        reply,
        out,
        request,
        options,
        {out, reply, request, source, options->is_indexed, .text_url = ""},
        .arm = NONE};
    code_writer_begin(&listing.code);

    html_markup(out, "<div id=\"src\" data-card=\"");
    url_path(out, request, "/card/", slice_of(request->path));
    html_markup(out, options->is_indexed ? "\" data-indexed>" : "\">");
    if (!listing.code.is_code && source_language(source) != LANGUAGE_TEXT)
        html_markup(out, "<p class=\"note\">A file of this size has no colours or links.</p>");
    html_markup(out, "<pre>");
    write_chunks(&listing);
    html_markup(out, "</pre></div>\n");
    code_writer_end(&listing.code);
}
