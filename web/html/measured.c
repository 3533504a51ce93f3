#include "web/html/measured.h"

#include "measure/coverage.h"
#include "snapshot/files.h"
#include "web/http/html.h"
#include "web/http/url.h"

bool measured_use_import(const struct request *request, GError **error)
{
    const char *name = request_argument(request, "import");
    return !name || measure_use_import(request->snapshot, name, error);
}

void measured_url(GString *out, const struct request *request, const char *route, const char *path)
{
    url_path(out, request, route, slice_of(path));
    url_pass_on(out, request, "baseline");
}

/* A function that has changed since may be in a file that is gone. */
static bool has_file(const struct request *request, const struct hot_function *function)
{
    if (!function->path || !function->is_stale)
        return function->path != NULL;
    g_autoptr(file_vector) file = snapshot_file(request->snapshot, function->path, NULL);
    return file && file->count;
}

void measured_function_url(GString *out, const struct request *request,
                           const struct hot_function *function)
{
    if (has_file(request, function))
        url_line(out, request, function->path, function->line);
    else
        url_name(out, request, SEARCH_DEFS,
                 slice_of(function->search_name ? function->search_name : function->name));
}

void measured_line_link(GString *out, const struct request *request, const char *path,
                        uint32_t line)
{
    html_markup(out, "<a href=\"");
    url_line(out, request, path, line);
    html_markup(out, "\">");
    html_number(out, line);
    html_markup(out, "</a>");
}

void measured_line_cells(GString *out, const struct request *request, uint32_t line)
{
    enum { BYTES_SHOWN = 200 };
    struct slice text = source_line(request->source, line).text;
    html_markup(out, "<td class=\"count\">");
    measured_line_link(out, request, source_file(request->source)->path, line);
    html_markup(out, "</td><td class=\"code\">");
    html_text(out, (struct slice){text.data, MIN(text.length, BYTES_SHOWN)});
    html_markup(out, text.length > BYTES_SHOWN ? "…</td>" : "</td>");
}

bool measured_has(const struct request *request, enum import_kind kind)
{
    const struct import *import;
    return request->snapshot && measure_import(request->snapshot, kind, &import, NULL) && import;
}

void measured_covered_choice(GString *out, const struct request *request, const char *chosen)
{
    if (!measured_has(request, IMPORT_COVERAGE))
        return;
    static const char *const options[][2] = {{"", "any"},
                                             {"no", "never run"},
                                             {"partial", "partly run"},
                                             {"yes", "fully run"},
                                             {"yes,partial", "run at all"}};
    html_markup(out, "<label><span>Coverage</span> <select name=\"covered\">");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        html_option(out, options[i][0], options[i][1], g_strcmp0(chosen, options[i][0]) == 0);
    html_markup(out, "</select></label>\n");
}

bool measured_sorts_hot(const struct request *request)
{
    return g_strcmp0(request_argument(request, "sort"), "hot") == 0;
}

void measured_form(GString *out, const struct request *request, const char *const *kept)
{
    if (!measured_has(request, IMPORT_COVERAGE) && !measured_has(request, IMPORT_PROFILE))
        return;
    html_markup(out, "<form class=\"choices\">\n");
    url_write_sticky_inputs(out, request);
    for (; *kept; kept++)
        if (request_argument(request, *kept))
            html_hidden_input(out, *kept, request_argument(request, *kept));
    measured_covered_choice(out, request, request_argument(request, "covered"));
    html_markup(out, "<label>Sort by <select name=\"sort\">");
    html_option(out, "", "path", false);
    html_option(out, "hot", "heat", measured_sorts_hot(request));
    html_markup(out, "</select></label>\n<button>Show</button></form>\n");
}

bool measured_import_choice(GString *out, const struct request *request, const struct import *used)
{
    const import_vector *imports = measure_imports(request->snapshot, NULL);
    const char *baseline = request_argument(request, "baseline");
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GString) baselines = g_string_new(NULL);
    html_option(baselines, "", "none", false);
    guint count = 0;
    VECTOR_FOREACH (const struct import, import, imports) {
        if (import->kind != used->kind)
            continue;
        html_option(options, import->name, import->name, import == used);
        html_option(baselines, import->name, import->name, g_strcmp0(baseline, import->name) == 0);
        count++;
    }
    url_write_sticky_inputs_except(out, request, count > 1 ? "import" : NULL);
    if (count > 1)
        g_string_append_printf(out,
                               "<label>Import <select name=\"import\">%s</select></label>\n"
                               "<label>Baseline <select name=\"baseline\">%s</select></label>\n",
                               options->str, baselines->str);
    return count > 1;
}

void measured_percentage(GString *out, uint64_t part, uint64_t whole)
{
    struct percentage percentage = percentage_of(part, whole);
    html_text(out, slice_of(percentage.text));
}

void measured_bar(GString *out, uint64_t part, uint64_t whole, bool is_graded)
{
    /* The grades are genhtml's. */
    if (whole)
        g_string_append_printf(out, "<meter value=\"%.4f\"%s aria-hidden=\"true\"></meter>",
                               (double)part / (double)whole,
                               is_graded ? " low=\"0.75\" high=\"0.9\" optimum=\"1\"" : "");
    html_markup(out, "<span class=\"rate\">");
    measured_percentage(out, part, whole);
    html_markup(out, "</span>");
}

/* If the imports cannot be read, the page's own questions say so. */
static bool has_coverage_of_path(const struct request *request)
{
    const struct import *import;
    if (!measure_import(request->snapshot, IMPORT_COVERAGE, &import, NULL) || !import)
        return false;
    g_autoptr(import_file_vector) files =
        measure_import_files(request->snapshot, import, request->path, false, NULL);
    return files && files->count;
}

void measured_links(GString *out, const struct request *request)
{
    if (has_coverage_of_path(request)) {
        html_markup(out, " <a href=\"");
        measured_url(out, request, "/coverage/", request->path);
        url_close(out, request, "\">Coverage</a>");
    }
    if (measured_has(request, IMPORT_PROFILE)) {
        html_markup(out, " <a href=\"");
        measured_url(out, request, "/hot", "");
        url_add(out, "in", *request->path ? request->path : NULL);
        url_close(out, request, "\">Hot</a>");
    }
}

void measured_share(GString *out, struct edge_share share)
{
    if (!share.cost)
        return;
    html_markup(out, " <span class=\"measure share\">");
    measured_percentage(out, share.cost, share.callee_total);
    html_markup(out, " of its cost</span>");
}

void measured_notes(GString *out, const struct request *request, uint32_t line,
                    const struct hit *hits, size_t count)
{
    struct line_coverage coverage = source_line_coverage(request->source, line);
    if (coverage.hits == 0) {
        html_markup(out, " <span class=\"measure no\">never run</span>");
    } else if (coverage.hits > 0) {
        html_markup(out, " <span class=\"measure\">run ");
        html_count(out, (uint64_t)coverage.hits);
        html_markup(out, coverage.state == COVERED_PARTLY ? "×, in part</span>" : "×</span>");
    }
    for (size_t i = 0; i < count; i++) {
        struct edge_share edge = source_edge_share(request->source, &hits[i]);
        measured_share(out, edge);
        if (edge.cost)
            return;
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct import_file *)a)->path, ((const struct import_file *)b)->path);
}

import_file_vector *measured_folder(const struct request *request, GError **error)
{
    const struct import *import;
    if (!measure_import(request->snapshot, IMPORT_COVERAGE, &import, error))
        return NULL;
    g_autoptr(import_file_vector) files =
        import ? measure_import_files(request->snapshot, import, request->path, false, error)
               : import_file_vector_new();
    return files ? coverage_roll_up(files, request->path) : NULL;
}

void measured_folder_cell(GString *out, const struct request *request,
                          const import_file_vector *folder, const char *path)
{
    if (folder->count == 0)
        return;
    struct import_file key = {.path = (char *)path};
    const struct import_file *entry =
        bsearch(&key, folder->items, folder->count, sizeof key, compare_paths);
    html_markup(out, "<td class=\"bar\">");
    if (entry) {
        html_markup(out,
                    entry->stale ? "<span class=\"stale\">stale</span> <a href=\"" : "<a href=\"");
        measured_url(out, request, "/coverage/", path);
        url_close(out, request, "\">");
        measured_bar(out, entry->tallies[TALLY_LINES].hit, entry->tallies[TALLY_LINES].total, true);
        html_markup(out, "</a>");
    }
    html_markup(out, "</td>");
}
