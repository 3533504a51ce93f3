#include "measure/coverage.h"
#include "snapshot/files.h"
#include "util/path.h"
#include "web/html/coverage_changes.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

static const char *const tally_labels[TALLY_COUNT] = {"Lines", "Functions", "Branches"};

static bool is_sorted_by(const struct request *request, const char *key)
{
    return g_strcmp0(request_argument(request, "sort"), key) == 0;
}

static void write_sort_link(GString *out, const struct request *request, const char *key,
                            const char *label)
{
    html_markup(out, "<a href=\"");
    measured_url(out, request, "/coverage/", request->path);
    url_add(out, "sort", key);
    url_end(out, request);
    g_string_append_printf(out, "\">%s%s</a></th>", label, is_sorted_by(request, key) ? " ▾" : "");
}

/* What was measured may be gone from the tree. */
static bool has_source(const struct request *request)
{
    g_autoptr(file_vector) found = *path_name(request->path)
                                       ? snapshot_file(request->snapshot, request->path, NULL)
                                       : request_list_folder(request, NULL);
    return found && found->count;
}

static void write_breadcrumb(GString *out, const struct request *request,
                             const struct import *import)
{
    html_markup(out, "<div class=\"path-bar\">\n<h1><a href=\"");
    measured_url(out, request, "/coverage/", "");
    url_close(out, request, "\">coverage</a>");
    for (const char *part = request->path; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        g_autofree char *path = g_strndup(request->path, (size_t)(next - request->path));
        html_markup(out, "<span>/</span><a href=\"");
        measured_url(out, request, "/coverage/", path);
        link_finish(out, request, (struct slice){part, length}, "");
        part = next;
    }
    html_markup(out, "</h1>\n<p>");
    if (has_source(request))
        layout_path_link(out, request, "/xref/", "Source");
    layout_path_bar_end(out);

    g_autoptr(GString) choice = g_string_new(NULL);
    if (measured_import_choice(choice, request, import))
        g_string_append_printf(out, "<form class=\"choices\">%s<button>Show</button></form>\n",
                               choice->str);
}

static void write_summary(GString *out, const struct import *import,
                          const import_file_vector *files)
{
    html_markup(out, "<div class=\"summary\">\n<dl><dt>Import</dt><dd>");
    html_text(out, slice_of(import->name));
    html_markup(out, "</dd><dt>Test</dt><dd>");
    html_text(out, slice_of(*import->label ? import->label : "unnamed"));
    html_markup(out, "</dd><dt>Date</dt><dd>");
    html_time(out, import->date);
    html_markup(out,
                "</dd></dl>\n<table id=\"totals\"><thead><tr><td></td><th class=\"count\">Hit</th>"
                "<th class=\"count\">Total</th><th class=\"bar\">Coverage</th></tr></thead>\n");
    struct tally sums[TALLY_COUNT];
    coverage_sum(files, sums);
    for (int i = 0; i < TALLY_COUNT; i++) {
        g_string_append_printf(out, "<tr><th>%s</th><td class=\"count\">", tally_labels[i]);
        html_count(out, sums[i].hit);
        html_markup(out, "</td><td class=\"count\">");
        html_count(out, sums[i].total);
        html_markup(out, "</td><td class=\"bar\">");
        measured_bar(out, sums[i].hit, sums[i].total, true);
        html_markup(out, "</td></tr>\n");
    }
    html_markup(out, "</table>\n</div>\n");
}

static double rate_of(struct tally tally)
{
    return tally.total ? (double)tally.hit / (double)tally.total : 2;
}

/* The worst first. */
static int compare_rates(const void *left, const void *right, void *kind)
{
    double a = rate_of(((const struct import_file *)left)->tallies[*(int *)kind]);
    double b = rate_of(((const struct import_file *)right)->tallies[*(int *)kind]);
    return (a > b) - (a < b);
}

static void write_entry(GString *out, const struct request *request,
                        const struct import_file *entry)
{
    html_markup(out, "<tr><td class=\"name\"><a href=\"");
    measured_url(out, request, "/coverage/", entry->path);
    url_close(out, request, "\">");
    html_text(out, slice_of(entry->path + strlen(request->path)));
    html_markup(out, entry->stale ? "</a> <span class=\"stale\">stale</span></td>" : "</a></td>");
    for (int i = 0; i < TALLY_COUNT; i++) {
        html_markup(out, "<td class=\"bar\">");
        measured_bar(out, entry->tallies[i].hit, entry->tallies[i].total, true);
        html_markup(out, "</td><td class=\"count\">");
        html_count(out, entry->tallies[i].hit);
        html_markup(out, " / ");
        html_count(out, entry->tallies[i].total);
        html_markup(out, "</td>");
    }
    html_markup(out, "</tr>\n");
}

static void write_folder(GString *out, const struct request *request,
                         const import_file_vector *files)
{
    g_autoptr(import_file_vector) entries = coverage_roll_up(files, request->path);
    html_markup(out,
                "<div class=\"wide\"><table id=\"entries\" class=\"measures\">\n<thead><tr><th>");
    write_sort_link(out, request, "name", "Name");
    for (int i = 0; i < TALLY_COUNT; i++) {
        html_markup(out, "<th colspan=\"2\">");
        write_sort_link(out, request, tally_name(i), tally_labels[i]);
        if (is_sorted_by(request, tally_name(i)))
            vector_sort_with(entries, compare_rates, &i);
    }
    html_markup(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < entries->count; i++)
        write_entry(out, request, &entries->items[i]);
    html_markup(out, "</tbody>\n</table></div>\n");
}

static void write_function(GString *out, const struct request *request,
                           const struct function_coverage *function)
{
    bool is_mangled = strcmp(function->name, function->mangled) != 0;
    html_markup(out, "<tr><td class=\"name\"><a href=\"");
    if (function->line)
        url_line(out, request, request->path, function->line);
    else
        url_name(out, request, SEARCH_DEFS, slice_of(function->mangled));
    link_finish(out, request, slice_of(function->name), "");
    if (is_mangled) {
        html_markup(out, "<details><summary>mangled</summary><code>");
        html_text(out, slice_of(function->mangled));
        html_markup(out, "</code></details>");
    }
    html_markup(out, function->is_stale ? " <span class=\"stale\">stale</span>" : "");
    html_markup(out, "</td><td class=\"count\">");
    if (function->line)
        html_number(out, function->line);
    html_markup(out,
                function->hits ? "</td><td class=\"count\">" : "</td><td class=\"count no\">✗ ");
    html_count(out, function->hits);
    html_markup(out, "</td><td class=\"count\"><a href=\"");
    url_name(out, request, SEARCH_REFS, slice_of(function->mangled));
    url_close(out, request, "\">references</a></td></tr>\n");
}

static bool write_file(GString *out, const struct request *request, const struct import *import,
                       const struct import_file *file, GError **error)
{
    enum function_order order = is_sorted_by(request, "hits")   ? FUNCTIONS_BY_HITS
                                : is_sorted_by(request, "line") ? FUNCTIONS_BY_LINE
                                                                : FUNCTIONS_BY_NAME;
    g_autoptr(function_coverage_vector) functions =
        coverage_functions(request->snapshot, import, file, order, error);
    if (!functions)
        return false;
    if (file->stale) {
        html_markup(out, file->is_edited ? "<p class=\"legend stale\">The totals are stale: "
                                         : "<p class=\"legend stale\">This data is stale: ");
        html_text(out, slice_of(file->stale));
        html_markup(out, "</p>\n");
    }
    html_markup(out, "<table id=\"functions\" class=\"measures\">\n<thead><tr><th>");
    write_sort_link(out, request, "name", "Function");
    html_markup(out, "<th class=\"count\">");
    write_sort_link(out, request, "line", "Line");
    html_markup(out, "<th class=\"count\">");
    write_sort_link(out, request, "hits", "Hit count");
    html_markup(out, "<td></td></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < functions->count; i++)
        write_function(out, request, &functions->items[i]);
    html_markup(out, "</tbody>\n</table>\n");
    return true;
}

/* A folder's address may lack its slash. */
static bool redirect_or_fail(const struct request *request, struct reply *reply,
                             const struct import *import, GError **error)
{
    g_autofree char *folder = g_strconcat(request->path, "/", NULL);
    g_autoptr(import_file_vector) files =
        measure_import_files(request->snapshot, import, folder, false, error);
    if (!files)
        return false;
    if (files->count == 0)
        return fail(error, ERROR_NOT_FOUND, "the coverage '%s' has nothing for /%s", import->name,
                    request->path);
    measured_url(reply_redirect(reply), request, "/coverage/", folder);
    return true;
}

bool page_coverage(const struct request *request, struct reply *reply, GError **error)
{
    bool is_folder = !*request->path || g_str_has_suffix(request->path, "/");
    const struct import *import = measure_require_import(request->snapshot, IMPORT_COVERAGE, error);
    g_autoptr(import_file_vector) files =
        import ? measure_import_files(request->snapshot, import, request->path, !is_folder, error)
               : NULL;
    if (!files)
        return false;
    const char *name = request_argument(request, "baseline");
    const struct import *baseline =
        name ? measure_baseline(request->snapshot, import, name, error) : NULL;
    g_autoptr(coverage_change_vector) changes =
        baseline ? coverage_changes(request->snapshot, import, baseline, request->path, error)
                 : NULL;
    if (name && !changes)
        return false;
    if (files->count == 0 && (!changes || changes->count == 0))
        return redirect_or_fail(request, reply, import, error);

    GString *out = reply->body;
    g_autofree char *title = g_strconcat("Coverage of /", request->path, NULL);
    layout_begin(out, request, "coverage", title);
    write_breadcrumb(out, request, import);
    write_summary(out, import, files);
    if (changes && !coverage_changes_write(out, request, changes, error))
        return false;
    if (is_folder)
        write_folder(out, request, files);
    else if (files->count && !write_file(out, request, import, &files->items[0], error))
        return false;
    layout_end(out);
    return true;
}

bool page_coverage_root(const struct request *request, struct reply *reply,
                        G_GNUC_UNUSED GError **error)
{
    measured_url(reply_redirect(reply), request, "/coverage/", "");
    return true;
}
