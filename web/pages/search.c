#include "base/path.h"
#include "excerpt.h"
#include "form.h"
#include "html.h"
#include "layout.h"
#include "no_match.h"
#include "pager.h"
#include "pages.h"
#include "url.h"

enum { LINES_PER_FILE = 10 };

struct results {
    const struct request *request;
    struct search_request asked;
    struct search *search;
    GArray *hits; /* of the file last loaded */
};

static const struct indexed_file *file_at(const struct results *results, guint index)
{
    return &g_array_index(search_files(results->search), struct indexed_file, index);
}

static bool load_hits(struct results *results, const struct indexed_file *file, GError **error)
{
    const struct request *request = results->request;
    if (!source_load(request->source, request->query, file, error))
        return false;
    search_hits(results->search, request->source, results->hits);
    return source_check(request->source, error);
}

static void write_folder_row(GString *out, const struct request *request, struct slice folder)
{
    html_markup(out, "<tr class=\"dir\"><td colspan=\"3\"><a href=\"");
    url_path(out, request, "/xref/", folder);
    html_markup(out, "\">/");
    html_text(out, folder);
    html_markup(out, "</a></td></tr>\n");
}

static bool write_lines(GString *out, struct results *results, const struct indexed_file *file,
                        GError **error)
{
    const struct request *request = results->request;
    if (!load_hits(results, file, error))
        return false;
    if (excerpt_write(out, request, file->path, results->hits, LINES_PER_FILE)) {
        html_markup(out, "<a class=\"more\" href=\"");
        url_path(out, request, "/more/", slice_of(file->path));
        url_fields(out, &results->asked);
        html_markup(out, "\">[all …]</a>");
    }
    return source_check(request->source, error);
}

static bool write_file_row(GString *out, struct results *results, const struct indexed_file *file,
                           GError **error)
{
    html_markup(out, "<tr>");
    layout_file_actions(out, results->request, file->path);
    html_markup(out, "<td class=\"f\"><a href=\"");
    url_path(out, results->request, "/xref/", slice_of(file->path));
    html_markup(out, "\">");
    html_text(out, slice_of(path_name(file->path)));
    html_markup(out, "</a></td><td><code class=\"con\">");
    if (form_has_name(&results->asked) && !write_lines(out, results, file, error))
        return false;
    html_markup(out, "</code></td></tr>\n");
    return true;
}

static bool write_table(GString *out, struct results *results, struct pager pager, GError **error)
{
    struct slice open_folder = {0};
    html_markup(out, "<table>\n");
    for (guint i = pager.start; i < pager.end; i++) {
        const struct indexed_file *file = file_at(results, i);
        struct slice folder = path_folder(file->path);
        if (i == pager.start || !slice_equal(folder, open_folder))
            write_folder_row(out, results->request, folder);
        open_folder = folder;
        if (!write_file_row(out, results, file, error))
            return false;
    }
    html_markup(out, "</table>\n");
    return true;
}

static void write_heading(GString *out, const char *description, struct pager pager)
{
    html_markup(out, "<p class=\"pagetitle\">Searched <b>");
    html_text(out, slice_of(description));
    html_markup(out, "</b>");
    if (pager.start < pager.end)
        g_string_append_printf(out, " (Results <b>%u – %u</b> of <b>%u</b>) sorted by path",
                               pager.start + 1, pager.end, pager.total);
    else if (pager.total > 0)
        g_string_append_printf(out, " (this page is past the last of <b>%u</b>)", pager.total);
    html_markup(out, "</p>\n");
}

static bool write_page(GString *out, struct results *results, GError **error)
{
    const struct request *request = results->request;
    struct pager pager = pager_read(request, search_files(results->search)->len);
    g_autofree char *description = form_describe(&results->asked);

    layout_begin(out, request, "search", description);
    html_markup(out, "<div id=\"results\">\n");
    write_heading(out, description, pager);
    if (pager.total == 0 && !no_match_write(out, request, &results->asked, results->search, error))
        return false;
    if (pager.start < pager.end && !write_table(out, results, pager, error))
        return false;
    pager_write(out, request, &results->asked, pager);
    html_markup(out, "</div>\n");
    layout_end(out);
    return true;
}

static bool jump_or_write_page(struct reply *reply, struct results *results, GError **error)
{
    const struct request *request = results->request;
    const char *const *fields = results->asked.fields;
    if (!fields[SEARCH_DEFS] || fields[SEARCH_REFS] || search_files(results->search)->len != 1)
        return write_page(reply->body, results, error);

    const struct indexed_file *file = file_at(results, 0);
    if (!load_hits(results, file, error))
        return false;
    if (results->hits->len != 1)
        return write_page(reply->body, results, error);

    uint32_t offset = g_array_index(results->hits, struct hit, 0).offset;
    url_line(reply_redirect(reply), request, file->path,
             source_line_at(request->source, offset).number);
    return source_check(request->source, error);
}

static bool answer(const struct request *request, struct reply *reply, bool may_jump,
                   GError **error)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    struct results results = {.request = request, .hits = hits};
    if (!form_read(request, &results.asked, error))
        return false;
    if (form_is_empty(&results.asked)) {
        url_route(reply_redirect(reply), request, "/");
        return true;
    }

    results.search = search_new(request->query, &results.asked, error);
    if (!results.search)
        return false;
    bool ok = may_jump ? jump_or_write_page(reply, &results, error)
                       : write_page(reply->body, &results, error);
    search_free(results.search);
    return ok;
}

bool page_search(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, false, error);
}

bool page_symbol(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, !request_argument(request, "xrd"), error);
}
