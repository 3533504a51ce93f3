/* Lists of files: those that a rough pattern finds, and those that an #include may mean. */
#include "preproc/include_graph.h"
#include "query/files/file_finder.h"
#include "query/files/typed_path.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { FILES_SHOWN = 50 };

static void write_marked_path(GString *out, const char *path, const char *pattern)
{
    size_t length = strlen(path);
    g_autofree bool *marks = g_new0(bool, length + 1);
    finder_matches(pattern, path, marks);
    for (size_t start = 0, end = 0; start < length; start = end) {
        /* Never inside a UTF-8 character. */
        while (end < length && (marks[end] == marks[start] || (path[end] & 0xc0) == 0x80))
            end++;
        html_markup(out, marks[start] ? "<b>" : "");
        html_text(out, (struct slice){path + start, end - start});
        html_markup(out, marks[start] ? "</b>" : "");
    }
}

static void write_files(GString *out, const struct request *request, const file_vector *files,
                        struct typed_path typed)
{
    html_markup(out, "<div class=\"picks\">\n");
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        html_markup(out, "<a href=\"");
        url_path(out, request, "/xref/", slice_of(path));
        url_end(out, request);
        if (typed.line)
            g_string_append_printf(out, "#%u", typed.line);
        html_markup(out, "\">");
        write_marked_path(out, path, typed.path);
        if (typed.line)
            g_string_append_printf(out, ":%u", typed.line);
        html_markup(out, "</a>\n");
    }
    html_markup(out, "</div>\n");
}

bool page_find(const struct request *request, struct reply *reply, GError **error)
{
    const char *pattern = request_argument(request, "name");
    struct typed_path typed = typed_path_parse(pattern ? pattern : "", false);
    g_autofree char *path = typed.path;
    g_autoptr(file_vector) files =
        *path ? query_find_files(request->snapshot, path, FILES_SHOWN, error) : file_vector_new();
    if (!files)
        return false;

    GString *out = reply->body;
    layout_begin(out, request, "find", "Go to file");
    html_markup(out, "<h1>Go to file</h1>\n<form action=\"");
    url_route(out, request, "/find");
    html_markup(out, "\">");
    url_write_sticky_inputs(out, request);
    html_markup(out, "<input name=\"name\" aria-label=\"Letters of the path\" autofocus "
                     "spellcheck=\"false\" value=\"");
    html_attribute(out, slice_of(pattern ? pattern : ""));
    html_markup(out, "\"><button>Find</button></form>\n");
    if (*path && files->count == 0)
        html_markup(out, "<p class=\"hint\">No path has these letters in this order.</p>\n");
    write_files(out, request, files, typed);
    layout_end(out);
    return true;
}

bool page_include(const struct request *request, struct reply *reply, GError **error)
{
    const char *written = request_argument(request, "name");
    if (!written || strlen(written) < sizeof "<>")
        return fail(error, ERROR_INVALID, "give an included name with its quotes or angles");
    g_autofree char *name = g_strndup(written + 1, strlen(written) - 2);
    g_autoptr(file_vector) files =
        included_files(request->snapshot, request->path,
                       &(struct include){.name = name, .is_quoted = *written == '"'}, error);
    if (!files)
        return false;
    files->count = MIN(files->count, FILES_SHOWN);
    if (files->count == 1) {
        url_path(reply_redirect(reply), request, "/xref/", slice_of(files->items[0].path));
        return true;
    }

    GString *out = reply->body;
    layout_begin(out, request, "find", written);
    html_markup(out, "<h1>#include ");
    html_text(out, slice_of(written));
    html_markup(out, "</h1>\n<p class=\"hint\">");
    if (files->count) {
        html_markup(out, "Several files have this name. The nearest come first.</p>\n");
        write_files(out, request, files, (struct typed_path){.path = ""});
    } else {
        html_markup(out, "The index has no such file. It may be a system header, or a generated "
                         "one.</p>\n");
    }
    layout_end(out);
    return true;
}
