/* A piece of the file tree, for a script to put into a page. */
#include "snapshot/files.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

static void write_entry(GString *out, const struct request *request, const char *path)
{
    struct slice name = slice_of(path + strlen(request->path));
    bool is_folder = g_str_has_suffix(path, "/");
    html_markup(out, is_folder ? "<details data-url=\"" : "<a href=\"");
    url_path(out, request, is_folder ? "/tree/" : "/xref/", slice_of(path));
    url_end(out, request);
    html_markup(out, is_folder ? "\"><summary>" : "\">");
    html_text(out, (struct slice){name.data, name.length - is_folder});
    html_markup(out, is_folder ? "</summary></details>\n" : "</a>\n");
}

bool page_tree(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(file_vector) entries = request_list_folder(request, error);
    if (!entries)
        return false;
    html_markup(reply->body, "<div>\n");
    for (size_t i = 0; i < entries->count; i++)
        write_entry(reply->body, request, entries->items[i].path);
    html_markup(reply->body, "</div>\n");
    return true;
}
