#include "query/measured/hot.h"
#include "flame.h"
#include "html.h"
#include "layout.h"
#include "measured.h"
#include "pages.h"
#include "query/measured/measures.h"
#include "url.h"

enum { ROWS_SHOWN = 200 };

struct view {
    const struct request *request;
    struct profile profile;
};

static void write_name(GString *out, const struct view *view, const struct hot_function *function)
{
    if (!function->path && !function->candidates) {
        html_text(out, slice_of(function->name));
        return;
    }
    html_markup(out, "<a href=\"");
    if (function->path)
        measured_line_url(out, view->request, function->path, function->line);
    else
        url_name(out, view->request, SEARCH_DEFS, slice_of(function->name));
    html_markup(out, "\">");
    html_text(out, slice_of(function->name));
    html_markup(out, "</a> <span class=\"hint\">");
    if (function->path)
        html_text(out, slice_of(function->path));
    else
        g_string_append_printf(out, "%u definitions fit", function->candidates);
    html_markup(out, function->path && !function->line
                         ? "</span> <span class=\"stale\">stale</span>"
                         : "</span>");
}

static void write_cost(GString *out, const struct view *view, const struct hot_function *function,
                       uint64_t cost, uint64_t whole)
{
    html_markup(out, "<td class=\"bar\">");
    measured_bar(out, cost, whole, false);
    html_markup(out, "</td><td class=\"count\"><a title=\"Callers and callees\" href=\"");
    measured_url(out, view->request, "/hot", "", true);
    g_string_append_printf(out, "function=%td\">", function - view->profile.record.functions.items);
    html_count(out, cost);
    html_markup(out, "</a></td>");
}

static void write_row(GString *out, const struct view *view, const struct hot_function *function)
{
    html_markup(out, "<tr>");
    write_cost(out, view, function, function->cost.self, view->profile.import->cost);
    write_cost(out, view, function, function->cost.total, view->profile.import->cost);
    html_markup(out, "<td class=\"name\">");
    write_name(out, view, function);
    g_autofree const char **hosts = profile_hosts(&view->profile, function);
    if (*hosts) {
        html_markup(out, " <span class=\"hint\">· inlined into ");
        html_text(out, slice_of(*hosts));
        html_markup(out, hosts[1] ? " and others</span>" : "</span>");
    }
    html_markup(out, "</td></tr>\n");
}

static void begin_functions(GString *out)
{
    html_markup(out, "<div class=\"wide\"><table id=\"functions\" class=\"measures\">\n<thead><tr>"
                     "<th colspan=\"2\">Self</th><th colspan=\"2\">Total</th><th>Function</th>"
                     "</tr></thead>\n<tbody>\n");
}

static void end_table(GString *out)
{
    html_markup(out, "</tbody>\n</table></div>\n");
}

static void write_edges(GString *out, const struct view *view, const struct hot_function *function,
                        bool are_callers)
{
    g_autoptr(GPtrArray) edges =
        (are_callers ? profile_callers : profile_callees)(&view->profile, function);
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
            &view->profile.record.functions.items[are_callers ? edge->caller : edge->callee];
        html_markup(out, "<tr>");
        write_cost(out, view, other, edge->cost, function->cost.total);
        html_markup(out, "<td class=\"name\">");
        write_name(out, view, other);
        html_markup(out, edge->is_inlined ? " <span class=\"hint\">· inlined</span>" : "");
        html_markup(out, "</td></tr>\n");
    }
    end_table(out);
}

static bool write_function(GString *out, const struct view *view, GError **error)
{
    guint number = request_number(view->request, "function", 0, NONE);
    if (number >= view->profile.record.functions.count)
        return fail(error, ERROR_NOT_FOUND, "the profile '%s' has no such function",
                    view->profile.import->name);
    const struct hot_function *function = &view->profile.record.functions.items[number];
    begin_functions(out);
    write_row(out, view, function);
    end_table(out);
    write_edges(out, view, function, true);
    write_edges(out, view, function, false);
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

static void write_form(GString *out, const struct view *view, enum hot_order order)
{
    const struct request *request = view->request;
    html_markup(out, "<form class=\"choices\">\n");
    measured_import_choice(out, request, view->profile.import);
    write_field(out, request, "find", "Name");
    write_field(out, request, "in", "In");
    measured_covered_choice(out, request);
    g_string_append_printf(
        out,
        "<label>Sort by <select name=\"sort\"><option>self</option><option%s>total"
        "</option></select></label>\n<button>Show</button></form>\n",
        order == HOT_BY_TOTAL ? " selected" : "");
}

static void write_table(GString *out, const struct view *view, const GPtrArray *functions)
{
    const char *find = request_argument(view->request, "find");
    guint limit = request_number(view->request, "n", 1, ROWS_SHOWN), count = 0;
    begin_functions(out);
    for (guint i = 0; i < functions->len; i++) {
        const struct hot_function *function = functions->pdata[i];
        if ((!find || strcasestr(function->name, find)) && count++ < limit)
            write_row(out, view, function);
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

static bool write_overview(GString *out, const struct view *view, GError **error)
{
    const struct request *request = view->request;
    const char *path = request_argument(request, "in");
    bool by_total = g_strcmp0(request_argument(request, "sort"), "total") == 0;
    struct hot_request asked = {path ? path : "", 0, by_total ? HOT_BY_TOTAL : HOT_BY_SELF};
    if (!covered_parse(request_argument(request, "covered"), &asked.covered, error))
        return false;
    g_autoptr(GPtrArray) functions =
        profile_functions(&view->profile, request->query, &asked, error);
    if (!functions)
        return false;
    write_form(out, view, asked.order);
    /* The graph is of the whole profile, which would belie these filters. */
    if (!path && !asked.covered)
        flame_write(out, request, &view->profile);
    write_table(out, view, functions);
    return true;
}

static void write_heading(GString *out, const struct view *view)
{
    const struct import *import = view->profile.import;
    html_markup(out, "<div class=\"path-bar\">\n<h1><a href=\"");
    measured_url(out, view->request, "/hot", "", false);
    html_markup(out, "\">Profile ");
    html_text(out, slice_of(import->name));
    html_markup(out, "</a></h1>\n<p><span>");
    html_count(out, import->cost);
    html_markup(out, " ");
    html_text(out, slice_of(import->label));
    html_markup(out, "</span>");
    html_time(out, import->date);
    layout_path_bar_end(out);
}

bool page_hot(const struct request *request, struct reply *reply, GError **error)
{
    struct view view = {.request = request};
    GString *out = reply->body;
    bool ok = profile_load(&view.profile, request->query, error);
    if (ok) {
        layout_begin(out, request, "hot", "Hot functions");
        write_heading(out, &view);
        ok = (request_argument(request, "function") ? write_function : write_overview)(out, &view,
                                                                                       error);
        layout_end(out);
    }
    profile_release(&view.profile);
    return ok;
}
