#include "web/html/flame.h"

#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { ROW_HEIGHT = 20, HANDLE_WIDTH = 16, MAX_ROWS = 256, HUES = 4, LINES_NAMED = 3 };

/* Of the whole width: about a pixel, and about room for the handle. */
static const double least_width = 0.001, least_labelled_width = 0.012;

struct flame {
    const struct request *request;
    const struct profile *profile;
    const char *find;
    bool is_inverted;
    uint64_t *costs_before; /* by frame; NULL without a baseline */
};

static void write_zoom_url(GString *out, const struct flame *flame, uint32_t frame)
{
    measured_url(out, flame->request, "/hot", "");
    if (frame != NONE)
        url_add_number(out, "zoom", frame);
    url_add(out, "find", flame->find);
    url_add(out, "invert", flame->is_inverted ? "on" : NULL);
}

/* Why a frame leads to no line of today's text, or NULL. It is also the frame's CSS class. */
static const char *state_of(const struct hot_function *function)
{
    return function->is_stale     ? "stale"
           : function->path       ? NULL
           : function->candidates ? "ambiguous"
                                  : "foreign";
}

static void write_label(GString *out, const struct hot_frame *frame,
                        const struct hot_function *function)
{
    html_text(out, slice_of(function->name));
    html_markup(out, frame->is_inlined ? " (inlined)" : "");
    html_markup(out, function->is_jit && function->path ? " (JIT)" : "");
}

static void write_title(GString *out, const struct flame *flame, uint32_t number)
{
    const struct profile *profile = flame->profile;
    const struct hot_frame *frame = &profile->record.frames.items[number];
    const struct hot_function *function = &profile->record.functions.items[frame->function];
    html_markup(out, "<title>");
    write_label(out, frame, function);
    if (state_of(function))
        g_string_append_printf(out, " (%s)", state_of(function));
    html_markup(out, ": ");
    html_count(out, frame->cost);
    html_markup(out, ", ");
    measured_percentage(out, frame->cost, profile->import->cost);
    if (flame->costs_before) {
        html_markup(out, "; before: ");
        html_count(out, flame->costs_before[number]);
        g_string_append_printf(out, " (%s)",
                               cost_change_of(flame->costs_before[number], frame->cost).text);
    }
    const struct function_line *lines;
    size_t count = profile_hottest_lines(profile, function, &lines);
    for (size_t i = 0; i < MIN(count, LINES_NAMED); i++)
        g_string_append_printf(out, "%s%u", i ? ", " : "; hottest lines: ", lines[i].line);
    html_markup(out, "</title>");
}

static const char *class_of_change(uint64_t before, uint64_t after)
{
    double ratio = (double)after / (double)MAX(before, 1);
    return before == 0 || ratio > 1.5 ? "much-more"
           : ratio > 1.05             ? "more"
           : ratio < 1 / 1.5          ? "much-less"
           : ratio < 1 / 1.05         ? "less"
                                      : "same";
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
    if (flame->costs_before)
        g_string_append_printf(out, " %s",
                               class_of_change(flame->costs_before[box->frame], frame->cost));
    else if (state_of(function))
        g_string_append_printf(out, " %s", state_of(function));
    else
        g_string_append_printf(out, " hue%u", g_str_hash(function->name) % HUES);
    html_markup(out, flame->find && strcasestr(function->name, flame->find) ? " found" : "");
    html_markup(out, frame->is_inlined ? " inlined\"><a href=\"" : "\"><a href=\"");
    if (function->path || function->candidates)
        measured_function_url(out, flame->request, function);
    else
        write_zoom_url(out, flame, box->frame);
    url_close(out, flame->request, "\">");
    write_title(out, flame, box->frame);
    html_markup(out, "<rect width=\"100%\" height=\"100%\"/>");
    if (is_labelled) {
        g_string_append_printf(out, "<text x=\"%d\" y=\"14\">", HANDLE_WIDTH);
        write_label(out, frame, function);
        html_markup(out, "</text>");
    }
    html_markup(out, "</a><a class=\"zoom\" aria-label=\"Zoom in\" href=\"");
    write_zoom_url(out, flame, box->frame);
    url_close(out, flame->request, "\">");
    write_title(out, flame, box->frame);
    g_string_append_printf(out, "<rect width=\"%d\" height=\"100%%\"/>%s</a></svg>\n", HANDLE_WIDTH,
                           is_labelled ? "<text x=\"4\" y=\"14\">+</text>" : "");
}

static void write_legend(GString *out, const struct flame *flame)
{
    const struct profile *profile = flame->profile;
    html_markup(out, flame->is_inverted
                         ? "Where the cost was spent is on top, with its callers below."
                         : "Callers are on top.");
    html_markup(out, " A name leads to its source, and + zooms in. ");
    html_markup(out, profile->baseline
                         ? "Widths are the costs after: <span class=\"key much-more\">more</span> "
                           "<span class=\"key same\">within 5%</span> "
                           "<span class=\"key much-less\">less</span> than before."
                         : "<span class=\"key foreign\">not in the tree</span> "
                           "<span class=\"key ambiguous\">several definitions fit</span> "
                           "<span class=\"key stale\">changed since</span>");
    if (profile->record.frames_are_estimated)
        html_markup(out, " This profile has calls but no stacks, so the widths are estimates.");
    if (flame->find) {
        html_markup(out, " <span class=\"key matched\">");
        measured_percentage(out, profile_cost_of_matches(profile, flame->find),
                            profile->import->cost);
        html_markup(out, " is in frames with that name</span>");
    }
}

void flame_write(GString *out, const struct request *request, const struct profile *profile)
{
    g_autofree uint64_t *costs_before = profile->baseline ? profile_frames_before(profile) : NULL;
    struct flame flame = {request, profile, request_argument(request, "find"),
                          request_argument(request, "invert") != NULL, costs_before};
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

    html_markup(out, "<p class=\"hint\">");
    write_legend(out, &flame);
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
