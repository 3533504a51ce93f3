#include "util/path.h"
#include "web/html/history/commits.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { ITEM_COUNT = 20 };

static void write_element(GString *out, const char *name, const char *text)
{
    g_string_append_printf(out, "<%s>", name);
    html_xml_text(out, slice_of(text));
    g_string_append_printf(out, "</%s>\n", name);
}

static void write_item(GString *out, const struct request *request, const struct commit *commit)
{
    struct slice id = commit_short_id(commit->id), subject = commit_subject(commit);
    g_autofree char *title =
        g_strdup_printf("%.*s - %.*s", (int)id.length, id.data, (int)subject.length, subject.data);
    html_markup(out, "<item>\n");
    write_element(out, "title", title);

    html_markup(out, "<link>");
    html_xml_text(out, slice_of(request->origin));
    (*path_name(request->path) ? commit_diff_url : commit_page_url)(out, request, request->path,
                                                                    commit->id);
    url_end(out, request);
    g_string_append_printf(out, "</link>\n<guid isPermaLink=\"false\">%s</guid>\n", commit->id);

    /* Readers take a description for HTML, so it is escaped twice. */
    g_autoptr(GString) description = g_string_new("<pre>");
    html_text(description, slice_of(commit->message));
    html_markup(description, "</pre>");
    write_element(out, "description", description->str);
    write_element(out, "dc:creator", commit->author);
    html_markup(out, "<pubDate>");
    html_http_date(out, commit->time);
    html_markup(out, "</pubDate>\n</item>\n");
}

bool page_rss(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, request->path, error);
    g_autoptr(Log) log = history ? file_history_log(history, ITEM_COUNT, error) : NULL;
    if (!log)
        return false;

    GString *out = reply->body;
    reply->media_type = "application/rss+xml; charset=utf-8";
    html_markup(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<rss version=\"2.0\" "
                     "xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\n<channel>\n");
    g_autofree char *title = g_strconcat("Changes in /", request->path, NULL);
    write_element(out, "title", title);
    write_element(out, "description", title);
    html_markup(out, "<link>");
    html_xml_text(out, slice_of(request->origin));
    url_path(out, request, "/history/", slice_of(request->path));
    url_close(out, request, "</link>\n");
    for (guint i = 0; i < log->commits->count; i++)
        write_item(out, request, log_commit(log, i));
    html_markup(out, "</channel>\n</rss>\n");
    return true;
}
