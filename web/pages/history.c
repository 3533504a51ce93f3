#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "util/path.h"
#include "web/html/history/commits.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { DEFAULT_PAGE_SIZE = 50, MAX_PAGE_SIZE = 1000, FILES_SHOWN = 8, FILES_TRIED = 200 };

enum { OPENGROK_ID_LENGTH = 8 }; /* in the fragments of its links */

struct log_page {
    GString *out;
    const struct request *request;
    struct file_history *history;
    const struct log *log;
    bool is_folder;
    guint start, size;
};

/* Names only what the index holds. */
static void write_changed_files(const struct log_page *page, const struct commit *commit)
{
    GString *out = page->out;
    const struct request *request = page->request;
    guint shown = 0;
    html_markup(out, "<p class=\"files\">");
    for (guint i = 0; i < MIN(commit->change_count, FILES_TRIED) && shown < FILES_SHOWN; i++) {
        const struct change *change = log_change(page->log, commit, i);
        g_autofree char *path = file_history_path_of(page->history, change->name);
        if (change->status == 'D' || !path || !g_str_has_prefix(path, request->path))
            continue;
        g_autoptr(file_vector) found = snapshot_file(request->snapshot, path, NULL);
        if (!found || found->count == 0)
            continue;
        html_markup(out, "<a href=\"");
        commit_diff_url(out, request, path, commit->id);
        link_finish(out, request, slice_of(path + strlen(request->path)), " ");
        shown++;
    }
    if (shown < commit->change_count) {
        html_markup(out, shown ? "<span>and " : "<span>");
        layout_quantity(out, commit->change_count - shown, shown ? "other" : "file",
                        shown ? "others" : "files");
        html_markup(out, "</span>");
    }
    html_markup(out, "</p>");
}

/* Why the text under `name` is withheld, or NULL. check_names has asked already. */
static const char *why_withheld(const struct log_page *page, const char *name)
{
    const char *reason = NULL;
    file_history_why_withheld(page->history, name, &reason, NULL);
    return reason;
}

static bool check_names(const struct log_page *page, guint end, GError **error)
{
    const char *reason;
    for (guint i = page->start; !page->is_folder && i < end; i++) {
        const struct change *change = log_change(page->log, log_commit(page->log, i), 0);
        if (!file_history_why_withheld(page->history, change->name, &reason, error) ||
            (change->old_name &&
             !file_history_why_withheld(page->history, change->old_name, &reason, error)))
            return false;
    }
    return true;
}

static void write_rename(const struct log_page *page, const struct change *change)
{
    const char *withheld = why_withheld(page, change->old_name);
    g_autofree char *path = file_history_path_of(page->history, change->old_name);
    html_markup(page->out, withheld ? "<p class=\"files\">Renamed from a name "
                                    : "<p class=\"files\">Renamed from <bdi>");
    html_text(page->out, slice_of(withheld ? withheld : path));
    html_markup(page->out, withheld ? "</p>" : "</bdi></p>");
}

static void write_withheld(GString *out, const char *reason)
{
    html_markup(out, "<p class=\"files withheld\">Text withheld: the file then had a name ");
    html_text(out, slice_of(reason));
    html_markup(out, "</p>");
}

static void write_choice(GString *out, const struct commit *commit, const char *name,
                         const char *label, bool is_chosen)
{
    g_string_append_printf(out, "<input type=\"radio\" name=\"%s\"%s value=\"", name,
                           is_chosen ? " checked" : "");
    html_attribute(out, slice_of(commit->id));
    g_string_append_printf(out, "\" title=\"%s\" aria-label=\"%s ", label, label);
    html_attribute(out, commit_short_id(commit->id));
    html_markup(out, "\">");
}

static void write_actions(const struct log_page *page, guint index)
{
    const struct commit *commit = log_commit(page->log, index);
    write_choice(page->out, commit, "r1", "From", index == page->start + 1);
    write_choice(page->out, commit, "r2", "To", index == page->start);
    html_markup(page->out, "<a href=\"");
    commit_url(page->out, page->request, "/xref/", page->request->path, commit->id);
    url_close(page->out, page->request, "\">View</a> <a href=\"");
    commit_diff_url(page->out, page->request, page->request->path, commit->id);
    url_close(page->out, page->request, "\">Diff</a>");
}

/* The columns are in OpenGrok's order, since clients count them. */
static void write_row(const struct log_page *page, guint index)
{
    GString *out = page->out;
    const struct request *request = page->request;
    const struct commit *commit = log_commit(page->log, index);
    const struct change *change = commit->change_count ? log_change(page->log, commit, 0) : NULL;
    bool has_text = !page->is_folder && change && change->status != 'D';
    const char *withheld = has_text ? why_withheld(page, change->name) : NULL;

    html_markup(out, "<tr id=\"");
    html_attribute(out, slice_of(commit->id));
    html_markup(out, "\"><td class=\"id\"><a name=\"");
    html_attribute(out, (struct slice){commit->id, OPENGROK_ID_LENGTH});
    html_markup(out, "\" href=\"");
    commit_page_url(out, request, request->path, commit->id);
    link_finish(out, request, commit_short_id(commit->id), "</td><td class=\"actions\">");
    if (has_text && !withheld)
        write_actions(page, index);
    html_markup(out, "</td><td class=\"date\">");
    html_date(out, commit->time);
    html_markup(out, "</td><td class=\"author\">");
    html_text(out, slice_of(commit->author));
    html_markup(out, "</td><td class=\"message\">");
    commit_write_message(out, commit);
    if (commit->is_boundary)
        html_markup(
            out,
            "<p class=\"files\">The clone starts here: what this commit changed is not known</p>");
    else if (page->is_folder && change)
        write_changed_files(page, commit);
    else if (withheld)
        write_withheld(out, withheld);
    else if (change && change->old_name)
        write_rename(page, change);
    html_markup(out, "</td></tr>\n");
}

static void write_table(const struct log_page *page, guint end)
{
    GString *out = page->out;
    if (!page->is_folder) {
        html_markup(out, "<form action=\"");
        url_path(out, page->request, "/diff/", slice_of(page->request->path));
        html_markup(out, "\">\n");
        url_write_sticky_inputs(out, page->request);
    }
    html_markup(out, "<table id=\"revisions\">\n<thead><tr><th>Commit</th><th class=\"actions\">");
    if (!page->is_folder)
        html_markup(out, "<span>From</span><span>To</span><button>Compare</button>");
    html_markup(out, "</th><th>Date</th><th>Author</th><th>Message</th></tr></thead>\n<tbody>\n");
    for (guint i = page->start; i < end; i++)
        write_row(page, i);
    html_markup(out, page->is_folder ? "</tbody>\n</table>\n" : "</tbody>\n</table>\n</form>\n");
}

static void write_page_link(const struct log_page *page, guint start, const char *relation,
                            const char *label)
{
    html_markup(page->out, "<a href=\"");
    url_path(page->out, page->request, "/history/", slice_of(page->request->path));
    g_string_append_printf(page->out, "?n=%u&amp;start=%u", page->size, start);
    url_end(page->out, page->request);
    g_string_append_printf(page->out, "\" rel=\"%s\">%s</a>\n", relation, label);
}

static void write_ending(const struct log_page *page, bool has_more)
{
    GString *out = page->out;
    if (page->log->is_cut_short && !has_more)
        html_markup(out,
                    "<p class=\"note\">Git ran out of time: there may be older commits.</p>\n");
    else if (!has_more && file_history_is_shallow(page->history))
        html_markup(out, "<p class=\"note\">This is a shallow clone, so older commits are missing. "
                         "<code>git fetch --unshallow</code> brings them.</p>\n");
    if (page->start == 0 && !has_more)
        return;
    html_markup(out, "<nav class=\"pager\" aria-label=\"Pages\">\n");
    if (page->start > 0)
        write_page_link(page, page->start - MIN(page->start, page->size), "prev", "Newer");
    if (has_more)
        write_page_link(page, page->start + page->size, "next", "Older");
    html_markup(out, "</nav>\n");
}

static bool write_log(const struct request *request, struct reply *reply, GError **error)
{
    GString *out = reply->body;
    guint size = MIN(request_number(request, "n", 1, DEFAULT_PAGE_SIZE), MAX_PAGE_SIZE);
    guint start = request_number(request, "start", 0, 0);
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, request->path, error);
    g_autoptr(Log) log = history ? file_history_log(history, start + size + 1, error) : NULL;
    if (!log)
        return false;
    if (log->commits->count == 0 && !log->is_cut_short)
        return history_fail(error, HISTORY_ABSENT, "/%s was in no commit when it was indexed",
                            request->path);

    bool is_folder = !*path_name(request->path);
    struct log_page page = {out, request, history, log, is_folder, start, size};
    guint end = MIN(start + size, log->commits->count);
    if (!check_names(&page, end, error))
        return false;
    g_autofree char *title = g_strconcat("History of /", request->path, NULL);
    layout_begin(out, request, "history", title);
    layout_path_bar_begin(out, request);
    layout_path_link(out, request, "/rss/", "RSS");
    commit_write_links(out, request, NULL, TAB_HISTORY);
    layout_path_bar_end(out);
    write_table(&page, end);
    write_ending(&page, log->commits->count > start + size);
    layout_end(out);
    return true;
}

bool page_history(const struct request *request, struct reply *reply, GError **error)
{
    g_autofree char *path =
        g_strndup(request->path, strlen(request->path) - g_str_has_suffix(request->path, "/"));
    g_autoptr(file_vector) entries = snapshot_folder(request->snapshot, path, error);
    g_autoptr(file_vector) file =
        entries ? snapshot_file(request->snapshot, request->path, error) : NULL;
    if (!file)
        return false;
    if (entries->count > 0 && *path_name(request->path)) {
        GString *target = reply_redirect(reply);
        url_path(target, request, "/history/", slice_of(request->path));
        html_markup(target, "/");
        return true;
    }
    g_autoptr(GError) failure = NULL;
    if (write_log(request, reply, &failure))
        return true;
    /* Pages link here without asking git whether the path has been committed. */
    if (!g_error_matches(failure, HISTORY_ERROR, HISTORY_ABSENT) ||
        !(entries->count || file->count) || !query_has_history(request->snapshot, request->path)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    page_failure(request, reply, failure);
    reply->status = HTTP_OK;
    return true;
}
