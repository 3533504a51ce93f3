#include "web/html/history/found_commits.h"

#include "web/html/form.h"
#include "web/html/history/commits.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { COMMITS_AT_FIRST = 10, COMMITS_MAX = 1000, COMMITS_OF_FILE = 3, BODY_LINES = 3 };

static void write_marked(GString *out, const char *text, const bool *is_marked, size_t start,
                         size_t end)
{
    while (start < end) {
        size_t next = start;
        while (next < end && is_marked[next] == is_marked[start])
            next++;
        html_markup(out, is_marked[start] ? "<mark>" : "");
        html_text(out, (struct slice){text + start, next - start});
        html_markup(out, is_marked[start] ? "</mark>" : "");
        start = next;
    }
}

/* The id and the subject, and then up to `body_lines` of the other lines that match. */
static void write_commit(GString *out, const struct request *request,
                         const struct message_matches *matches, const struct message_match *match,
                         int body_lines)
{
    html_markup(out, "<a class=\"id\" href=\"");
    commit_page_url(out, request, match->folder, match->commit->id);
    link_finish(out, request, commit_short_id(match->commit->id), " <span class=\"subject\">");
    g_autofree char *text = g_utf8_make_valid(match->commit->message, -1);
    g_autofree bool *is_marked = message_matches_mark(matches, text);
    size_t end = strcspn(text, "\r\n");
    write_marked(out, text, is_marked, 0, end);
    html_markup(out, "</span>");
    if (body_lines) {
        html_markup(out, " <span class=\"byline\">");
        commit_write_byline(out, match->commit);
        html_markup(out, "</span>");
    }
    while (body_lines && text[end]) {
        size_t start = end + 1;
        end = start + strcspn(text + start, "\r\n");
        if (!memchr(is_marked + start, true, end - start))
            continue;
        html_markup(out, "<p class=\"body\">");
        write_marked(out, text, is_marked, start, end);
        html_markup(out, "</p>");
        body_lines--;
    }
}

void found_commits_write(GString *out, const struct request *request,
                         const struct search_request *asked, const struct message_matches *matches)
{
    size_t count = matches->commits->len;
    size_t shown = MIN(count, request_is_true(request, "commits") ? COMMITS_MAX : COMMITS_AT_FIRST);
    if (count == 0)
        return;
    html_markup(out, "<section id=\"commits\">\n<h2>");
    layout_quantity(out, count, "commit", "commits");
    html_markup(out, "</h2>\n<ol>\n");
    for (size_t i = 0; i < shown; i++) {
        html_markup(out, "<li>");
        write_commit(out, request, matches, matches->commits->pdata[i], BODY_LINES);
        html_markup(out, "</li>\n");
    }
    html_markup(out, "</ol>\n");
    if (shown < MIN(count, COMMITS_MAX)) {
        form_open_link(out, request, asked, "&amp;commits=true", " class=\"all\"");
        html_markup(out, count > COMMITS_MAX ? "Show the first " : "Show all ");
        html_count(out, MIN(count, COMMITS_MAX));
        html_markup(out, "</a>\n");
    }
    html_markup(out, "</section>\n");
}

void found_commits_write_of(GString *out, const struct request *request,
                            const struct message_matches *matches, const char *path)
{
    size_t count = 0;
    for (guint i = 0; i < matches->commits->len; i++) {
        const struct message_match *match = matches->commits->pdata[i];
        if (!g_hash_table_contains(match->paths, path) || ++count > COMMITS_OF_FILE)
            continue;
        html_markup(out, "<span class=\"found-commit\">");
        write_commit(out, request, matches, match, 0);
        html_markup(out, "</span>");
    }
    if (count > COMMITS_OF_FILE) {
        html_markup(out, "<span class=\"found-commit byline\">and ");
        layout_quantity(out, count - COMMITS_OF_FILE, "more commit", "more commits");
        html_markup(out, "</span>");
    }
}
