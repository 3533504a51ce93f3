#include "query/files/left_out.h"
#include "snapshot/files.h"
#include "util/stamp.h"
#include "web/html/folded_list.h"
#include "web/html/history/commits.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/html/readme.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { SKIPPED_SHOWN = 5, SKIPPED_MAX = 1000 };

static bool is_folder(const struct indexed_file *entry)
{
    return g_str_has_suffix(entry->path, "/");
}

static void write_row(GString *out, const struct request *request, const struct indexed_file *entry,
                      const import_file_vector *coverage)
{
    html_markup(out, is_folder(entry) ? "<tr class=\"subfolder\">" : "<tr>");
    html_markup(out, "<td class=\"name\"><a href=\"");
    url_path(out, request, "/xref/", slice_of(entry->path));
    link_finish(out, request, slice_of(entry->path + strlen(request->path)), "</td>");
    measured_folder_cell(out, request, coverage, entry->path);
    if (is_folder(entry)) {
        html_markup(out, "<td></td><td class=\"date\"></td><td></td></tr>\n");
        return;
    }
    html_markup(out, "<td class=\"size\">");
    html_size(out, (uint64_t)entry->size);
    html_markup(out, "</td><td class=\"date\">");
    html_time(out, entry->mtime / NANOSECONDS);
    html_markup(out, "</td>");
    layout_file_actions(out, request, entry->path);
    html_markup(out, "</tr>\n");
}

static void write_summary(GString *out, const file_vector *entries)
{
    guint folders = 0;
    for (size_t i = 0; i < entries->count; i++)
        folders += is_folder(&entries->items[i]);

    html_markup(out, "<span>");
    if (folders > 0) {
        layout_quantity(out, folders, "folder", "folders");
        html_markup(out, " · ");
    }
    layout_quantity(out, entries->count - folders, "file", "files");
    html_markup(out, "</span>");
}

static bool write_skipped(GString *out, const struct request *request, const file_vector *entries,
                          GError **error)
{
    g_autoptr(file_problem_vector) skipped =
        query_skipped_in(request->snapshot, request->path, entries, error);
    if (!skipped || skipped->count == 0)
        return skipped != NULL;
    html_markup(out, "<section id=\"skipped\"><h2>Left out of the index</h2>");
    for (struct folded_list list = folded_list(out, skipped->count, SKIPPED_SHOWN, SKIPPED_MAX);
         folded_list_next(&list);) {
        const struct file_problem *file = &skipped->items[list.index];
        html_markup(out, "<bdi>");
        html_text(out, slice_of(file->path + strlen(request->path)));
        html_markup(out, "</bdi> <span>");
        html_text(out, slice_of(file->reason));
        html_markup(out, "</span>");
    }
    html_markup(out, "</section>\n");
    return true;
}

bool page_folder(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(file_vector) entries = request_list_folder(request, error);
    if (!entries)
        return false;
    g_autoptr(import_file_vector) coverage = measured_folder(request, error);
    if (!coverage)
        return false;

    GString *out = reply->body;
    g_autofree char *title = g_strconcat("/", request->path, NULL);
    layout_begin(out, request, "folder", title);
    layout_path_bar_begin(out, request);
    write_summary(out, entries);
    measured_links(out, request);
    commit_write_links(out, request, NULL, TAB_CODE);
    layout_path_bar_end(out);
    html_markup(out, "<table id=\"dirlist\">\n<thead><tr><th>Name</th>");
    html_markup(out, coverage->count ? "<th>Lines run</th>" : "");
    html_markup(out, "<th class=\"size\">Size</th>"
                     "<th class=\"date\">Modified</th><td></td></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < entries->count; i++)
        write_row(out, request, &entries->items[i], coverage);
    html_markup(out, "</tbody>\n</table>\n");
    if (!write_skipped(out, request, entries, error) || !readme_write(out, request, entries, error))
        return false;
    layout_end(out);
    return true;
}
