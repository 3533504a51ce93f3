/* A piece of the file tree, for a script to put into a page. */
#include "html.h"
#include "pages.h"
#include "query/files.h"
#include "url.h"

static void write_entry(GString *out, const struct request *request, const char *path)
{
    struct slice name = slice_of(path + strlen(request->path));
    bool is_folder = g_str_has_suffix(path, "/");
    html_markup(out, is_folder ? "<details data-url=\"" : "<a href=\"");
    url_path(out, request, is_folder ? "/tree/" : "/xref/", slice_of(path));
    html_markup(out, is_folder ? "\"><summary>" : "\">");
    html_text(out, (struct slice){name.data, name.length - is_folder});
    html_markup(out, is_folder ? "</summary></details>\n" : "</a>\n");
}

bool page_tree(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(GArray) entries = request_list_folder(request, error);
    if (!entries)
        return false;
    html_markup(reply->body, "<div>\n");
    for (guint i = 0; i < entries->len; i++)
        write_entry(reply->body, request, g_array_index(entries, struct indexed_file, i).path);
    html_markup(reply->body, "</div>\n");
    return true;
}
