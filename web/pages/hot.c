#include "measure/hot.h"
#include "measure/measures.h"
#include "web/html/flame.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { ROWS_SHOWN = 200, LINES_IN_ROW = 3 };

struct hot_page {
    const struct request *request;
    struct profile profile;
};

static void write_name(GString *out, const struct hot_page *page,
                       const struct hot_function *function)
{
    if (!function->path && !function->candidates) {
        html_text(out, slice_of(function->name));
        return;
    }
    html_markup(out, "<a href=\"");
    measured_function_url(out, page->request, function);
    link_finish(out, page->request, slice_of(function->name), " <span class=\"hint\">");
    if (function->path)
        html_text(out, slice_of(function->path));
    else
        g_string_append_printf(out, "%u definitions fit", function->candidates);
    html_markup(out, function->is_jit && function->path ? " · JIT" : "");
    html_markup(out, function->is_stale ? "</span> <span class=\"stale\">stale</span>" : "</span>");
}

static void write_count(GString *out, const struct hot_page *page,
                        const struct hot_function *function, uint64_t cost)
{
    html_markup(out, "<td class=\"count\"><a title=\"Hottest lines, callers and callees\" href=\"");
    measured_url(out, page->request, "/hot", "");
    url_add_number(out, "function", (uint64_t)(function - page->profile.record.functions.items));
    url_close(out, page->request, "\">");
    html_count(out, cost);
    html_markup(out, "</a></td>");
}

static void write_bar(GString *out, uint64_t cost, uint64_t whole)
{
    html_markup(out, "<td class=\"bar\">");
    measured_bar(out, cost, whole, false);
    html_markup(out, "</td>");
}

static void write_cost(GString *out, const struct hot_page *page,
                       const struct hot_function *function, uint64_t before, uint64_t cost)
{
    if (!page->profile.baseline) {
        write_bar(out, cost, page->profile.import->cost);
        write_count(out, page, function, cost);
        return;
    }
    html_markup(out, "<td class=\"count\">");
    html_count(out, before);
    html_markup(out, "</td>");
    write_count(out, page, function, cost);
    g_string_append_printf(out, "<td class=\"count%s\">%s</td>",
                           cost > before   ? " worse"
                           : cost < before ? " better"
                                           : "",
                           cost_change_of(before, cost).text);
}

static void write_row(GString *out, const struct hot_page *page,
                      const struct hot_function *function)
{
    html_markup(out, "<tr>");
    write_cost(out, page, function, function->before.self, function->cost.self);
    write_cost(out, page, function, function->before.total, function->cost.total);
    html_markup(out, "<td class=\"name\">");
    write_name(out, page, function);
    g_autofree const char **inlined_into = profile_inlined_into(&page->profile, function);
    if (*inlined_into) {
        html_markup(out, " <span class=\"hint\">· inlined into ");
        html_text(out, slice_of(*inlined_into));
        html_markup(out, inlined_into[1] ? " and others</span>" : "</span>");
    }
    html_markup(out, "</td>");
    if (page->profile.record.lines.count) {
        const struct function_line *lines;
        size_t count = profile_hottest_lines(&page->profile, function, &lines);
        html_markup(out, "<td class=\"lines\">");
        for (size_t i = 0; function->path && i < MIN(count, LINES_IN_ROW); i++) {
            html_markup(out, i ? " " : "");
            measured_line_link(out, page->request, function->path, lines[i].line);
        }
        html_markup(out, "</td>");
    }
    html_markup(out, "</tr>\n");
}

static void begin_functions(GString *out, const struct profile *profile)
{
    html_markup(out,
                "<div class=\"wide\"><table id=\"functions\" class=\"measures\">\n<thead><tr>");
    for (const char **cost = (const char *[]){"Self", "Total", NULL}; *cost; cost++) {
        if (profile->baseline)
            g_string_append_printf(
                out,
                "<th class=\"count\">%s before</th><th class=\"count\">After</th>"
                "<th class=\"count\">Change</th>",
                *cost);
        else
            g_string_append_printf(out, "<th colspan=\"2\">%s</th>", *cost);
    }
    html_markup(out, "<th>Function</th>");
    html_markup(out, profile->record.lines.count ? "<th class=\"count\">Hottest lines</th>" : "");
    html_markup(out, "</tr></thead>\n<tbody>\n");
}

static void end_table(GString *out)
{
    html_markup(out, "</tbody>\n</table></div>\n");
}

static void write_edges(GString *out, const struct hot_page *page,
                        const struct hot_function *function, bool are_callers)
{
    g_autoptr(GPtrArray) edges =
        (are_callers ? profile_callers : profile_callees)(&page->profile, function);
    if (edges->len == 0)
        return;
    g_string_append_printf(out,
                           "<div class=\"wide\"><table id=\"%s\" class=\"measures\">\n<thead><tr>"
                           "<th colspan=\"2\">Share of its total</th><th>%s</th></tr></thead>\n"
                           "<tbody>\n",
                           are_callers ? "callers" : "callees", are_callers ? "Caller" : "Callee");
    for (guint i = 0; i < edges->len; i++) {
        const struct hot_edge *edge = edges->pdata[i];
        const struct hot_function *other =
            &page->profile.record.functions.items[are_callers ? edge->caller : edge->callee];
        html_markup(out, "<tr>");
        write_bar(out, edge->cost, function->cost.total);
        write_count(out, page, other, edge->cost);
        html_markup(out, "<td class=\"name\">");
        write_name(out, page, other);
        html_markup(out, edge->is_inlined ? " <span class=\"hint\">· inlined</span>" : "");
        html_markup(out, "</td></tr>\n");
    }
    end_table(out);
}

static bool write_lines(GString *out, const struct hot_page *page,
                        const struct hot_function *function, GError **error)
{
    const struct function_line *lines;
    size_t count = profile_hottest_lines(&page->profile, function, &lines);
    struct source *source = page->request->source;
    if (count == 0 || !function->path)
        return true;
    if (!source_load_path(source, page->request->snapshot, function->path, error))
        return false;
    html_markup(
        out,
        "<div class=\"wide\"><table id=\"lines\" class=\"measures\">\n<thead><tr>"
        "<th>Self</th><th>Total</th><th colspan=\"2\">Hottest lines</th></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < count; i++) {
        html_markup(out, "<tr>");
        write_bar(out, lines[i].cost.self, page->profile.import->cost);
        write_bar(out, lines[i].cost.total, page->profile.import->cost);
        measured_line_cells(out, page->request, lines[i].line);
        html_markup(out, "</tr>\n");
    }
    end_table(out);
    return source_check(source, error);
}

static bool write_function(GString *out, const struct hot_page *page, GError **error)
{
    guint number = request_number(page->request, "function", 0, NONE);
    if (number >= page->profile.record.functions.count)
        return fail(error, ERROR_NOT_FOUND, "the profile '%s' has no such function",
                    page->profile.import->name);
    const struct hot_function *function = &page->profile.record.functions.items[number];
    begin_functions(out, &page->profile);
    write_row(out, page, function);
    end_table(out);
    if (!write_lines(out, page, function, error))
        return false;
    write_edges(out, page, function, true);
    write_edges(out, page, function, false);
    return true;
}

static void write_field(GString *out, const struct request *request, const char *name,
                        const char *label)
{
    const char *value = request_argument(request, name);
    g_string_append_printf(out, "<label>%s <input name=\"%s\" spellcheck=\"false\" value=\"", label,
                           name);
    html_attribute(out, slice_of(value ? value : ""));
    html_markup(out, "\"></label>\n");
}

static void write_form(GString *out, const struct hot_page *page, enum hot_order order)
{
    const struct request *request = page->request;
    html_markup(out, "<form class=\"choices\">\n");
    measured_import_choice(out, request, page->profile.import);
    write_field(out, request, "find", "Name");
    write_field(out, request, "in", "In");
    measured_covered_choice(out, request, request_argument(request, "covered"));
    g_string_append_printf(
        out,
        "<label>Sort by <select name=\"sort\"><option>self</option><option%s>total"
        "</option></select></label>\n<label><input type=\"checkbox\" name=\"invert\"%s> Invert the "
        "graph</label>\n<button>Show</button></form>\n",
        order == HOT_BY_TOTAL ? " selected" : "",
        request_argument(request, "invert") ? " checked" : "");
}

static void write_table(GString *out, const struct hot_page *page, const GPtrArray *functions)
{
    const char *find = request_argument(page->request, "find");
    guint limit = request_number(page->request, "n", 1, ROWS_SHOWN), count = 0;
    begin_functions(out, &page->profile);
    for (guint i = 0; i < functions->len; i++) {
        const struct hot_function *function = functions->pdata[i];
        if ((!find || strcasestr(function->name, find)) && count++ < limit)
            write_row(out, page, function);
    }
    end_table(out);
    if (count == 0)
        html_markup(out, "<p class=\"hint\">No function of the profile matches.</p>\n");
    if (count > limit)
        g_string_append_printf(
            out,
            "<p class=\"hint\">The first %u of %u. Narrow them down above, or add "
            "n=%u to the address.</p>\n",
            limit, count, count);
}

static bool write_overview(GString *out, const struct hot_page *page, GError **error)
{
    const struct request *request = page->request;
    const char *path = request_argument(request, "in");
    bool by_total = g_strcmp0(request_argument(request, "sort"), "total") == 0;
    struct hot_request asked = {path ? path : "", 0, by_total ? HOT_BY_TOTAL : HOT_BY_SELF};
    if (!covered_parse(request_argument(request, "covered"), &asked.covered, error))
        return false;
    g_autoptr(GPtrArray) functions =
        profile_functions(&page->profile, request->snapshot, &asked, error);
    if (!functions)
        return false;
    write_form(out, page, asked.order);
    /* The graph is of the whole profile, which would belie these filters. */
    if (!path && !asked.covered)
        flame_write(out, request, &page->profile);
    write_table(out, page, functions);
    return true;
}

static void write_heading(GString *out, const struct hot_page *page)
{
    const struct import *import = page->profile.import;
    html_markup(out, "<div class=\"path-bar\">\n<h1><a href=\"");
    measured_url(out, page->request, "/hot", "");
    url_close(out, page->request, "\">Profile ");
    html_text(out, slice_of(import->name));
    html_markup(out, "</a></h1>\n<p><span>");
    html_count(out, import->cost);
    html_markup(out, " ");
    html_text(out, slice_of(import->label));
    html_markup(out, "</span>");
    if (page->profile.baseline) {
        const struct import *baseline = page->profile.baseline->import;
        g_string_append_printf(out, "<span>%s since ",
                               cost_change_of(baseline->cost, import->cost).text);
        html_text(out, slice_of(baseline->name));
        html_markup(out, "</span>");
    }
    html_time(out, import->date);
    layout_path_bar_end(out);
}

bool page_hot(const struct request *request, struct reply *reply, GError **error)
{
    struct hot_page page = {.request = request};
    GString *out = reply->body;
    const char *baseline = request_argument(request, "baseline");
    bool ok =
        profile_load(&page.profile, request->snapshot, error) &&
        (!baseline || profile_load_baseline(&page.profile, request->snapshot, baseline, error));
    if (ok && request_argument(request, "invert"))
        profile_invert(&page.profile);
    if (ok) {
        layout_begin(out, request, "hot", "Hot functions");
        write_heading(out, &page);
        ok = (request_argument(request, "function") ? write_function : write_overview)(out, &page,
                                                                                       error);
        layout_end(out);
    }
    profile_release(&page.profile);
    return ok;
}
