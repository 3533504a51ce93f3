/* /commit/REV, and /commit/A..B. */
#include "snapshot/revisions.h"
#include "web/html/history/change_table.h"
#include "web/html/history/commits.h"
#include "web/html/history/file_diffs.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

/* For each of the two steps that a page can do without: comparing, and counting callers. */
enum { DEFINITIONS_SECONDS = 3 };

struct commit_page {
    struct reply *reply;
    const struct request *request;
    const struct commit_range *range;
    enum diff_format format;
};

static int64_t step_deadline(void)
{
    return g_get_monotonic_time() + DEFINITIONS_SECONDS * G_TIME_SPAN_SECOND;
}

static void write_id(const struct commit_page *page, const char *id)
{
    GString *out = page->reply->body;
    html_markup(out, " <a class=\"id\" href=\"");
    commit_page_url(out, page->request, page->range->repository->folder, id);
    link_finish(out, page->request, commit_short_id(id), "");
}

/* Of this page in `format`; not yet ended. */
static void write_url(GString *out, const struct commit_page *page, enum diff_format format)
{
    commit_page_url(out, page->request, page->range->repository->folder, page->request->path);
    url_add(out, "format", (char[]){(char)format, '\0'});
}

static void write_format_link(const struct commit_page *page, enum diff_format format,
                              const char *label)
{
    GString *out = page->reply->body;
    html_markup(out, "<a href=\"");
    write_url(out, page, format);
    url_pass_on(out, page->request, "file");
    url_end(out, page->request);
    g_string_append_printf(out, "\"%s>%s</a>",
                           format == page->format ? " aria-current=\"page\"" : "", label);
}

static void write_bar(const struct commit_page *page, const char *title)
{
    GString *out = page->reply->body;
    html_markup(out, "<div class=\"path-bar\">\n<h1>");
    html_text(out, slice_of(title));
    html_markup(out, "</h1>\n<p><span class=\"views\">");
    write_format_link(page, DIFF_SIDE_BY_SIDE, "Side by side");
    write_format_link(page, DIFF_UNIFIED, "Unified");
    html_markup(out, "</span> <a data-key=\"h\" href=\"");
    url_path(out, page->request, "/history/", slice_of(page->range->repository->folder));
    url_close(out, page->request, "\">History</a>");
    layout_path_bar_end(out);
}

static void write_message(const struct commit_page *page, const struct commit *commit)
{
    GString *out = page->reply->body;
    struct slice subject = commit_subject(commit);
    g_autofree char *body = g_strchomp(g_strdup(subject.data + subject.length));
    html_markup(out, "<h2 class=\"subject\">");
    html_text(out, subject.length ? subject : slice_of("(No message)"));
    html_markup(out, "</h2>\n");
    if (*body) {
        /* With no blank line after it, the subject is only the start of a sentence. */
        html_markup(out, *body == '\n' && !strchr("\r\n", body[1]) ? "<p class=\"body continued\">"
                                                                   : "<p class=\"body\">");
        html_text(out, slice_of(body + strspn(body, "\r\n")));
        html_markup(out, "</p>\n");
    }
    html_markup(out, "<p class=\"byline\">");
    commit_write_byline(out, commit);
    g_string_append_printf(out, " · <span class=\"id\">%s</span>", commit->id);
    g_auto(GStrv) parents = g_strsplit(commit->parents, " ", -1);
    bool is_merge = g_strv_length(parents) > 1;
    html_markup(out, is_merge ? " · Parents" : *parents ? " · Parent" : "");
    for (char **parent = parents; *parent; parent++)
        write_id(page, *parent);
    html_markup(out, is_merge ? " · Compared with the first</p>\n" : "</p>\n");
}

static void write_subject(const struct commit_page *page)
{
    GString *out = page->reply->body;
    html_markup(out, "<div class=\"commit-head\">\n");
    if (page->range->log) {
        write_message(page, log_commit(page->range->log, 0));
    } else {
        html_markup(out, "<p class=\"byline\">From");
        write_id(page, page->range->commits[SIDE_OLD]);
        html_markup(out, " to");
        write_id(page, page->range->commits[SIDE_NEW]);
        html_markup(out, "</p>\n");
    }
    html_markup(out, "</div>\n");
}

/* What history cannot tell, or not in time, becomes a note; the rest of the page still stands. */
static bool excuse(GString *out, GError *problem, GError **error)
{
    if (problem->domain != HISTORY_ERROR || problem->code == HISTORY_REFUSED) {
        g_propagate_error(error, problem);
        return false;
    }
    *problem->message = g_ascii_toupper(*problem->message);
    html_markup(out, "<p class=\"note\">");
    html_text(out, slice_of(problem->message));
    html_markup(out, ".</p>\n");
    g_error_free(problem);
    return true;
}

static void write_count_heading(GString *out, size_t count, const char *singular,
                                const char *plural)
{
    html_markup(out, "<h2>");
    layout_quantity(out, count, singular, plural);
    html_markup(out, "</h2>\n");
}

static bool write_definitions(const struct commit_page *page, struct changeset *files,
                              GHashTable *anchors, GError **error)
{
    GString *out = page->reply->body;
    GError *problem = NULL;
    files->deadline = step_deadline();
    g_autoptr(ChangeList) list = change_list_new(files, &problem);
    if (!list) {
        g_prefix_error(&problem, "definitions are not listed: ");
        return excuse(out, problem, error);
    }
    if (!list->changes.count)
        return true;
    write_count_heading(out, list->changes.count, "definition", "definitions");
    return change_table_write(out, page->request, list, anchors, step_deadline(), error);
}

static bool write_changes(const struct commit_page *page, struct changeset *files, GError **error)
{
    GString *out = page->reply->body;
    g_autoptr(GString) list = g_string_new(NULL), sections = g_string_new(NULL);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) url = g_string_new(NULL);
    write_url(url, page, page->format);
    /* The diffs come last, but the tables link into them. */
    struct file_diffs diffs = {
        page->request, files,    page->format, url->str, request_argument(page->request, "file"),
        list,          sections, anchors};
    if (!file_diffs_write(&diffs, error))
        return false;
    write_count_heading(out, files->files.count, "file", "files");
    append_slice(out, slice_of_string(list));
    if (files->left_out) {
        html_markup(out, "<p class=\"hint\">Not shown: ");
        layout_quantity(out, files->left_out, "file", "files");
        html_markup(out, " that the index leaves out.</p>\n");
    }
    if (!write_definitions(page, files, anchors, error))
        return false;
    append_slice(out, slice_of_string(sections));
    return true;
}

/* A revision's history ends at its commit, so a later one is shown as the work tree sees it. */
static bool leaves_revision(const struct request *request, const struct commit_range *range,
                            struct reply *reply)
{
    if (!snapshot_revision(request->snapshot))
        return false;
    snapshot_pause(request->snapshot);
    if (commits_are_in_history(range->repository, (const char *const *)range->commits,
                               git_deadline()))
        return false;
    GString *target = reply_redirect(reply);
    g_autofree char *ids =
        range->log ? g_strdup(range->commits[SIDE_NEW])
                   : g_strconcat(range->commits[SIDE_OLD], "..", range->commits[SIDE_NEW], NULL);
    commit_page_url(target, request, range->repository->folder, ids);
    url_add(target, "rev", "");
    return true;
}

bool page_commit(const struct request *request, struct reply *reply, GError **error)
{
    const char *folder = request_argument(request, "repository");
    if (!folder)
        folder = request->projects->len ? request->projects->pdata[0] : "";
    g_autofree char *place = g_strconcat(folder, "/", NULL);
    struct range_request asked = {*request->path ? request->path : "HEAD", place,
                                  .is_kept_to_index = true, .deadline = git_deadline()};
    g_autoptr(CommitRange) range = commit_range_new(request->snapshot, &asked, error);
    if (!range)
        return false;
    if (leaves_revision(request, range, reply))
        return true;
    bool is_side_by_side = g_strcmp0(request_argument(request, "format"), "s") == 0;
    struct commit_page page = {reply, request, range,
                               is_side_by_side ? DIFF_SIDE_BY_SIDE : DIFF_UNIFIED};

    struct slice id = commit_short_id(range->commits[SIDE_NEW]);
    g_autofree char *title = range->log ? g_strdup_printf("Commit %.*s", (int)id.length, id.data)
                                        : g_strconcat("Changes in ", asked.text, NULL);
    layout_begin(reply->body, request, "commit-page", title);
    write_bar(&page, title);
    write_subject(&page);
    GError *problem = NULL;
    g_autoptr(Changeset) files = changeset_of_range(request->snapshot, range, &asked, &problem);
    if (files ? !write_changes(&page, files, error) : !excuse(reply->body, problem, error))
        return false;
    layout_end(reply->body);
    return true;
}
