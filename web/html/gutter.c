#include "web/html/gutter.h"

#include "measure/measures.h"
#include "util/vector.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { BRANCHES_DESCRIBED = 16 };

static void write_legend_of(GString *out, const struct measures *measures, enum import_kind kind)
{
    const struct import_file *file = measures->files[kind];
    if (!file)
        return;
    const char *name = import_kind_name(kind);
    bool is_shown = import_file_is_placed(file);
    g_string_append_printf(out, "<p class=\"legend %s%s\">The %s <b>", is_shown ? "has-" : "stale",
                           is_shown ? name : "", name);
    html_text(out, slice_of(measures->imports[kind]->name));
    if (!is_shown) {
        html_markup(out, "</b> is stale, and is not shown: ");
        html_text(out, slice_of(file->stale));
    } else if (kind == IMPORT_COVERAGE) {
        html_markup(out, "</b>: <span class=\"runs yes\">12</span> times run "
                         "<span class=\"runs no\">✗ 0</span> never run "
                         "<span class=\"runs partial\">◐ 1/2</span> branches taken");
    } else {
        html_markup(out, "</b>: <span class=\"heat level2\"><b>Σ 9.0%</b></span> a function with "
                         "its callees");
        if (measures->heat.lines.count)
            html_markup(out, " <span class=\"heat level2\">9.0%</span> a line with its calls");
    }
    if (is_shown && file->stale)
        html_markup(out, " <span class=\"changed\">stale</span> a function that has changed since");
    html_markup(out, "</p>\n");
}

void gutter_write_legend(GString *out, const struct request *request)
{
    for (int kind = 0; kind < IMPORT_KIND_COUNT; kind++)
        write_legend_of(out, source_measures(request->source), kind);
}

/* At most five characters: 99999, 123k, 4M. */
static void write_short_count(GString *out, uint64_t count)
{
    const char *unit = " kMGTPE";
    for (uint64_t limit = 100000; count >= limit; limit = 10000, unit++)
        count /= 1000;
    html_number(out, count);
    if (*unit != ' ')
        g_string_append_c(out, *unit);
}

static void describe_branches(GString *out, struct line_coverage coverage)
{
    for (size_t i = 0; i < MIN(coverage.branch_count, BRANCHES_DESCRIBED); i++) {
        const struct covered_branch *branch = &coverage.branches[i];
        html_markup(out, i ? " · " : "; branches taken: ");
        if (branch->is_evaluated)
            html_count(out, branch->taken);
        else
            html_markup(out, "not reached");
        html_markup(out, branch->is_exception ? " (exception)" : "");
    }
    html_markup(out, coverage.branch_count > BRANCHES_DESCRIBED ? " …" : "");
}

void gutter_write_runs(GString *out, struct source *source, uint32_t line)
{
    struct line_coverage coverage = source_line_coverage(source, line);
    if (coverage.hits < 0)
        return;
    g_string_append_printf(
        out, "<span class=\"runs %s\" title=\"Times run: ", covered_names[coverage.state]);
    html_count(out, (uint64_t)coverage.hits);
    describe_branches(out, coverage);
    html_markup(out, "\">");
    if (coverage.branch_count)
        g_string_append_printf(out, "<small>%s%zu/%zu</small> ",
                               coverage.state == COVERED_PARTLY ? "◐ " : "",
                               coverage.branches_taken, coverage.branch_count);
    html_markup(out, coverage.hits ? "" : "✗ ");
    write_short_count(out, (uint64_t)coverage.hits);
    html_markup(out, "</span>");
}

static void write_cost_attributes(GString *out, struct cost cost, uint64_t whole)
{
    double share = (double)cost.total / (double)MAX(whole, 1);
    g_string_append_printf(out, " class=\"heat level%d\" title=\"Self ",
                           (share >= 0.01) + (share >= 0.05) + (share >= 0.2));
    html_count(out, cost.self);
    html_markup(out, ", total ");
    html_count(out, cost.total);
    html_markup(out, "\">");
}

static void write_heat(GString *out, const struct request *request, const struct measures *measures,
                       struct line line)
{
    uint64_t whole = measures->imports[IMPORT_PROFILE]->cost;
    VECTOR_FOREACH_BETWEEN (struct hot_definition, function, &measures->heat.definitions,
                            definition, line.offset, line.offset + line.text.length) {
        html_markup(out, "<a href=\"");
        measured_url(out, request, "/hot", "");
        url_add_number(out, "function", function->function);
        url_close(out, request, "\"");
        write_cost_attributes(out, function->cost, whole);
        html_markup(out, "<b>Σ ");
        measured_percentage(out, function->cost.total, whole);
        html_markup(out, "</b></a>");
        return;
    }
    const struct hot_line *hot = source_line_heat(request->source, line.number);
    if (hot) {
        html_markup(out, "<span");
        write_cost_attributes(out, hot->cost, whole);
        measured_percentage(out, hot->cost.total, whole);
        html_markup(out, "</span>");
    }
}

static bool starts_stale_function(const struct measures *measures, enum import_kind kind,
                                  struct line line)
{
    const u32_vector *stale = &measures->stale_functions[kind];
    size_t next =
        vector_count_below(stale->items, stale->count, sizeof *stale->items, 0, line.offset);
    return next < stale->count && stale->items[next] - line.offset < line.text.length;
}

static void write_stale_mark(GString *out, const char *column)
{
    g_string_append_printf(out,
                           "<span class=\"%s changed\" title=\"This function has changed since "
                           "the import\">stale</span>",
                           column);
}

void gutter_write(GString *out, const struct request *request, struct line line)
{
    const struct measures *measures = source_measures(request->source);
    if (starts_stale_function(measures, IMPORT_PROFILE, line))
        write_stale_mark(out, "heat");
    else if (measures->heat.definitions.count || measures->heat.lines.count)
        write_heat(out, request, measures, line);
    if (starts_stale_function(measures, IMPORT_COVERAGE, line))
        write_stale_mark(out, "runs");
    else
        gutter_write_runs(out, request->source, line.number);
}
