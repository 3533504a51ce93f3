#include "web/html/flame.h"

#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { ROW_HEIGHT = 20, HANDLE_WIDTH = 16, MAX_ROWS = 256, HUES = 4 };

/* Of the whole width: about a pixel, and about room for the handle. */
static const double least_width = 0.001, least_labelled_width = 0.012;

struct flame {
    const struct request *request;
    const struct profile *profile;
    const char *find;
};

static void write_zoom_url(GString *out, const struct flame *flame, uint32_t frame)
{
    measured_url(out, flame->request, "/hot", "", true);
    if (frame != NONE)
        g_string_append_printf(out, "zoom=%u", frame);
    if (flame->find) {
        html_markup(out, "&amp;find=");
        html_url_argument(out, slice_of(flame->find));
    }
}

static void write_title(GString *out, const struct flame *flame, const struct hot_frame *frame,
                        const char *name)
{
    html_markup(out, "<title>");
    html_text(out, slice_of(name));
    html_markup(out, frame->is_inlined ? " (inlined): " : ": ");
    html_count(out, frame->cost);
    g_string_append_printf(out, ", %s</title>",
                           percentage_of(frame->cost, flame->profile->import->cost).text);
}

/* A nested <svg> clips the label. The handle lies on top, so a narrow frame can only be zoomed. */
static void write_box(GString *out, const struct flame *flame, const struct flame_box *box,
                      uint32_t row)
{
    const struct profile_record *record = &flame->profile->record;
    const struct hot_frame *frame = &record->frames.items[box->frame];
    const struct hot_function *function = &record->functions.items[frame->function];
    bool is_labelled = box->width >= least_labelled_width;
    g_string_append_printf(
        out, "<svg x=\"%.3f%%\" y=\"%u\" width=\"%.3f%%\" height=\"%d\" class=\"frame",
        100 * box->start, row * ROW_HEIGHT, 100 * box->width, ROW_HEIGHT);
    if (function->path)
        g_string_append_printf(out, " hue%u", g_str_hash(function->name) % HUES);
    html_markup(out, flame->find && strcasestr(function->name, flame->find) ? " found" : "");
    html_markup(out, frame->is_inlined ? " inlined\"><a href=\"" : "\"><a href=\"");
    if (function->path)
        measured_line_url(out, flame->request, function->path, function->line);
    else
        write_zoom_url(out, flame, box->frame);
    url_close(out, flame->request, "\">");
    write_title(out, flame, frame, function->name);
    html_markup(out, "<rect width=\"100%\" height=\"100%\"/>");
    if (is_labelled) {
        g_string_append_printf(out, "<text x=\"%d\" y=\"14\">", HANDLE_WIDTH);
        html_text(out, slice_of(function->name));
        html_markup(out, frame->is_inlined ? " (inlined)</text>" : "</text>");
    }
    html_markup(out, "</a><a class=\"zoom\" aria-label=\"Zoom in\" href=\"");
    write_zoom_url(out, flame, box->frame);
    url_close(out, flame->request, "\">");
    write_title(out, flame, frame, function->name);
    g_string_append_printf(out, "<rect width=\"%d\" height=\"100%%\"/>%s</a></svg>\n", HANDLE_WIDTH,
                           is_labelled ? "<text x=\"4\" y=\"14\">+</text>" : "");
}

void flame_write(GString *out, const struct request *request, const struct profile *profile)
{
    struct flame flame = {request, profile, request_argument(request, "find")};
    uint32_t focus = request_number(request, "zoom", 0, NONE);
    if (focus >= profile->record.frames.count)
        focus = NONE;
    g_autoptr(flame_box_vector) boxes = profile_flame(profile, focus, least_width);

    /* A deep stack is shown from some way above the focus; zooming goes further down. */
    uint32_t focus_depth = focus == NONE ? 0 : boxes->items[0].depth;
    uint32_t top = focus_depth - MIN(focus_depth, MAX_ROWS / 2), rows = 0;
    g_autoptr(GString) drawn = g_string_new(NULL);
    VECTOR_FOREACH (const struct flame_box, box, boxes) {
        if (box->depth < top || box->depth - top >= MAX_ROWS)
            continue;
        write_box(drawn, &flame, box, box->depth - top);
        rows = MAX(rows, box->depth - top + 1);
    }

    html_markup(out,
                "<p class=\"hint\">Callers are on top. A name leads to its source, and + zooms "
                "in. Grey frames are not in the tree.");
    if (profile->record.frames_are_estimated)
        html_markup(out, " This profile has calls but no stacks, so the widths are estimates.");
    if (focus != NONE) {
        html_markup(out, " <a href=\"");
        write_zoom_url(out, &flame, NONE);
        url_close(out, request, "\">Zoom out</a>");
    }
    g_string_append_printf(out,
                           "</p>\n<div id=\"flame\"><svg width=\"100%%\" height=\"%u\" "
                           "role=\"group\" aria-label=\"Flame graph\">\n%s</svg></div>\n",
                           rows * ROW_HEIGHT, drawn->str);
}
