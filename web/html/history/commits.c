#include "web/html/history/commits.h"

#include "query/files/repositories.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { SHORT_ID_LENGTH = 8 };

struct slice commit_short_id(const char *id)
{
    return (struct slice){id, strnlen(id, SHORT_ID_LENGTH)};
}

void commit_url(GString *out, const struct request *request, const char *route, const char *path,
                const char *id)
{
    url_path(out, request, route, slice_of(path));
    url_add(out, "r", id);
}

void commit_diff_url(GString *out, const struct request *request, const char *path, const char *id)
{
    url_path(out, request, "/diff/", slice_of(path));
    url_add(out, "r2", id);
}

char *commit_text_url(const struct request *request, const char *path, const char *id)
{
    GString *url = g_string_new(NULL);
    commit_url(url, request, "/xref/", path, id);
    url_end(url, request);
    return g_string_free(url, FALSE);
}

void commit_page_url(GString *out, const struct request *request, const char *path, const char *id)
{
    const char *folder = query_repository_folder(request->snapshot, path);
    url_path(out, request, "/commit/", slice_of(id));
    if (folder && *folder) {
        html_markup(out, "?repository=");
        html_url_path(out, (struct slice){folder, strlen(folder) - 1});
    }
}

void commit_write_byline(GString *out, const struct commit *commit)
{
    html_markup(out, "<bdi>");
    html_text(out, slice_of(commit->author));
    html_markup(out, "</bdi> · ");
    html_time(out, commit->time);
}

void commit_write_message(GString *out, const struct commit *commit)
{
    struct slice subject = commit_subject(commit);
    g_autofree char *body = g_strchomp(g_strdup(subject.data + subject.length));
    html_markup(out, *body ? "<details><summary class=\"subject\">" : "<span class=\"subject\">");
    html_text(out, subject);
    if (!*body) {
        html_markup(out, "</span>");
        return;
    }
    html_markup(out, "</summary><p class=\"body\">");
    html_text(out, slice_of(body + strspn(body, "\r\n")));
    html_markup(out, "</p></details>");
}

void commit_write_summary(GString *out, const struct request *request, const struct commit *commit)
{
    html_markup(out, "<div class=\"commit\"><a class=\"id\" title=\"The whole commit\" href=\"");
    commit_page_url(out, request, request->path, commit->id);
    link_finish(out, request, commit_short_id(commit->id), "");
    commit_write_message(out, commit);
    html_markup(out, "<span class=\"byline\">");
    commit_write_byline(out, commit);
    html_markup(out, "</span></div>\n");
}

void commit_write_links(GString *out, const struct request *request, const char *id,
                        enum file_tab current)
{
    static const struct {
        const char *label, *route, *key;
    } tabs[] = {
        [TAB_CODE] = {"Code", "/xref/", "c"},
        [TAB_ANNOTATE] = {"Annotate", "/xref/", "a"},
        [TAB_HISTORY] = {"History", "/history/", "h"},
    };
    if (!query_has_history(request->snapshot, request->path))
        return;
    bool is_folder = !*request->path || g_str_has_suffix(request->path, "/");
    html_markup(out, "<span class=\"views\">");
    for (enum file_tab tab = TAB_CODE; tab <= TAB_HISTORY; tab++) {
        if (is_folder && tab == TAB_ANNOTATE)
            continue;
        html_markup(out, "<a href=\"");
        commit_url(out, request, tabs[tab].route, request->path, tab == TAB_HISTORY ? NULL : id);
        if (tab == TAB_ANNOTATE)
            url_add(out, "a", "true");
        url_end(out, request);
        g_string_append_printf(out, "\" data-key=\"%s\"%s>%s</a>", tabs[tab].key,
                               tab == current ? " aria-current=\"page\"" : "",
                               is_folder && tab == TAB_CODE ? "Files" : tabs[tab].label);
    }
    html_markup(out, "</span>");
}
