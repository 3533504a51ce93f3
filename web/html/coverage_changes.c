#include "web/html/coverage_changes.h"

#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* The bad news first. */
static const enum line_change order[LINE_CHANGE_COUNT] = {LINES_LOST, LINES_NEW_UNRUN,
                                                          LINES_GAINED};

static void write_counts(GString *out, const size_t *counts)
{
    for (size_t i = 0; i < LINE_CHANGE_COUNT; i++) {
        g_string_append_printf(out, "<td class=\"count%s\">",
                               !counts[order[i]]          ? ""
                               : order[i] == LINES_GAINED ? " better"
                                                          : " worse");
        html_count(out, counts[order[i]]);
        html_markup(out, "</td>");
    }
    html_markup(out, "</tr>\n");
}

static void write_files(GString *out, const struct request *request,
                        const coverage_change_vector *changes)
{
    html_markup(out, "<div class=\"wide\"><table id=\"changes\" class=\"measures\">\n<thead><tr>"
                     "<th>Lines since the baseline</th>");
    for (size_t i = 0; i < LINE_CHANGE_COUNT; i++)
        g_string_append_printf(out, "<th class=\"count\">%s</th>", line_change_title(order[i]));
    html_markup(out, "</tr></thead>\n<tbody>\n");
    size_t sums[LINE_CHANGE_COUNT] = {0};
    VECTOR_FOREACH (const struct coverage_change, change, changes) {
        if (!coverage_change_is_news(change))
            continue;
        size_t counts[LINE_CHANGE_COUNT];
        for (int kind = 0; kind < LINE_CHANGE_COUNT; kind++)
            sums[kind] += counts[kind] = change->lines[kind].count;
        html_markup(out, "<tr><td class=\"name\"><a href=\"");
        measured_url(out, request, "/coverage/", change->file.path);
        link_finish(out, request, slice_of(change->file.path),
                    change->is_known ? "</td>"
                                     : " <span class=\"stale\">stale, so not compared</span></td>");
        write_counts(out, counts);
    }
    html_markup(out, "<tr><td class=\"name\">In all</td>");
    write_counts(out, sums);
    html_markup(out, "</tbody>\n</table></div>\n");
}

static void write_lines(GString *out, const struct request *request, enum line_change kind,
                        const u32_vector *lines)
{
    enum { LINES_SHOWN = 500 };
    if (lines->count == 0)
        return;
    g_string_append_printf(
        out,
        "<div class=\"wide\"><table class=\"measures changed-lines\">\n<thead><tr>"
        "<th colspan=\"2\">%s",
        line_change_title(kind));
    if (lines->count > LINES_SHOWN)
        g_string_append_printf(out, ": the first %d", LINES_SHOWN);
    html_markup(out, "</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < MIN(lines->count, LINES_SHOWN); i++) {
        html_markup(out, "<tr>");
        measured_line_cells(out, request, lines->items[i]);
        html_markup(out, "</tr>\n");
    }
    html_markup(out, "</tbody>\n</table></div>\n");
}

bool coverage_changes_write(GString *out, const struct request *request,
                            const coverage_change_vector *changes, GError **error)
{
    write_files(out, request, changes);
    const struct coverage_change *change = changes->items;
    if (changes->count != 1 || strcmp(change->file.path, request->path) != 0 || !change->is_known)
        return true;
    if (!source_load_path(request->source, request->snapshot, request->path, error))
        return false;
    for (size_t i = 0; i < LINE_CHANGE_COUNT; i++)
        write_lines(out, request, order[i], &change->lines[order[i]]);
    return source_check(request->source, error);
}
