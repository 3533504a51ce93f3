#include "query/files/status.h"
#include "snapshot/revisions.h"
#include "web/html/form.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/html/project_choice.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

static void write_figure(GString *out, const char *label, int64_t count)
{
    g_string_append_printf(out, "<div><dt>%s</dt><dd>", label);
    html_count(out, (uint64_t)count);
    html_markup(out, "</dd></div>\n");
}

bool page_home(const struct request *request, struct reply *reply, GError **error)
{
    struct index_status status;
    if (!query_status(request->snapshot, &status, error))
        return false;
    g_autofree char *tree_name = g_path_get_basename(snapshot_root(request->snapshot));

    GString *out = reply->body;
    layout_begin(out, request, "home", NULL);
    html_markup(out, "<h1>Search <a href=\"");
    url_route(out, request, "/xref/");
    link_finish(out, request, slice_of(tree_name), "</h1>\n");
    form_write(out, request, FORM_EXPLAINED);

    html_markup(out, "<dl>\n");
    const struct indexed_revision *revision = snapshot_revision(request->snapshot);
    write_figure(out, "Files", revision ? revision->files : status.files);
    if (revision) {
        html_markup(out, "<div><dt>Committed</dt><dd>");
        html_date(out, revision->date);
        html_markup(out, "</dd></div>\n");
    } else {
        write_figure(out, "Lines", status.lines);
        write_figure(out, "Definitions", status.definitions);
        write_figure(out, "Occurrences", status.occurrences);
    }
    html_markup(out, "</dl>\n");
    if (measured_has(request, IMPORT_COVERAGE) || measured_has(request, IMPORT_PROFILE)) {
        html_markup(out, "<p class=\"measured\">");
        measured_links(out, request);
        html_markup(out, "</p>\n");
    }
    project_choice_write_links(out, request);
    html_markup(out, "<p class=\"hint\">Indexed ");
    html_time(out, status.last_run.finished);
    html_markup(out, "</p>\n");
    layout_end(out);
    return true;
}
