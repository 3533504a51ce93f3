#include "preproc/include_graph.h"
#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "util/path.h"
#include "web/html/assumed.h"
#include "web/html/built_if.h"
#include "web/html/gutter.h"
#include "web/html/history/annotations.h"
#include "web/html/history/commits.h"
#include "web/html/history/revision_choice.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/html/outline.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

struct file_page {
    const struct request *request;
    struct revision *revision; /* NULL for the indexed text */
    struct blame *blame;       /* NULL unless it is annotated */
    struct target *target;     /* NULL if nothing is assumed */
    bool has_no_commits;       /* to annotate it with */
    build_rule_vector *rules;  /* NULL for another text than the indexed one */
    bool has_all_rules;
};

static void write_bytes_link(GString *out, const struct file_page *page, const char *route,
                             const char *label)
{
    html_markup(out, " <a class=\"bytes\" href=\"");
    commit_url(out, page->request, route, page->request->path,
               page->revision ? page->revision->commit->id : NULL);
    url_end(out, page->request);
    g_string_append_printf(out, "\">%s</a>", label);
}

static void write_bar(GString *out, const struct file_page *page)
{
    const struct request *request = page->request;
    layout_path_bar_begin(out, request);
    html_markup(out, "<span>");
    layout_quantity(out, source_line_count(request->source), "line", "lines");
    html_markup(out, " · ");
    html_size(out, page->revision ? g_bytes_get_size(page->revision->text)
                                  : source_saved_size(request->source));
    html_markup(out, "</span>");
    if (!page->revision)
        measured_links(out, request);
    if (!page->revision && path_is_header(request->path))
        layout_path_link(out, request, "/includers/", "Includers");
    else if (!page->revision && source_includes(request->source)->count)
        layout_path_link(out, request, "/includes/", "Includes");
    write_bytes_link(out, page, "/raw/", "Raw");
    write_bytes_link(out, page, "/download/", "Download");
    commit_write_links(out, request, page->revision ? page->revision->commit->id : NULL,
                       page->blame ? TAB_ANNOTATE : TAB_CODE);
    layout_path_bar_end(out);
}

static void write_notes(GString *out, const struct file_page *page)
{
    if (page->revision) {
        html_markup(out, "<div class=\"revision\">");
        commit_write_summary(out, page->request, page->revision->commit);
        layout_path_link(out, page->request, "/xref/", "Back to the indexed text");
        html_markup(out, "</div>\n");
    }
    if (page->rules)
        built_if_write(out, page->request, page->rules, page->has_all_rules);
    if (page->target && target_excludes_file(page->target, page->request->path))
        html_markup(out,
                    page->rules && page->rules->count
                        ? "<p class=\"note\">The assumptions rule this file out.</p>\n"
                        : "<p class=\"note\">This file is included only where the assumptions rule "
                          "it out.</p>\n");
    if (page->target)
        assumed_write_left_out(out, page->request, 0, true, target_is_cut(page->target));
    if (page->has_no_commits)
        html_markup(out, "<p class=\"note\">The repository has no commits yet.</p>\n");
    if (page->blame && page->blame->is_cut_short)
        html_markup(out, "<p class=\"note\">Git ran out of time before it had traced the oldest "
                         "lines.</p>\n");
}

static void write_page(struct reply *reply, const struct file_page *page)
{
    GString *out = reply->body;
    const struct request *request = page->request;
    struct annotations annotations;
    struct listing_options options = {.is_indexed = !page->revision, .target = page->target};
    if (page->blame) {
        annotations = annotations_of(request, page->blame);
        options.column = annotations_write;
        options.column_data = &annotations;
    }

    layout_begin(out, request, page->blame ? "file annotated" : "file", path_name(request->path));
    write_bar(out, page);
    write_notes(out, page);
    gutter_write_legend(out, request);
    html_markup(out, "<div class=\"panes\">\n");
    listing_write(reply, request, &options);
    outline_write(out, request, page->target);
    html_markup(out, "</div>\n");
    layout_end(out);
}

static bool annotate(struct file_page *page, GError **error)
{
    const struct request *request = page->request;
    g_autoptr(GError) failure = NULL;
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, request->path, &failure);
    if (history)
        page->blame =
            file_history_blame(history, page->revision, source_text(request->source), &failure);
    page->has_no_commits = g_error_matches(failure, HISTORY_ERROR, HISTORY_ABSENT) &&
                           query_has_history(request->snapshot, request->path);
    if (!page->blame && !page->has_no_commits)
        g_propagate_error(error, g_steal_pointer(&failure));
    return page->blame || page->has_no_commits;
}

static bool assume(struct file_page *page, GError **error)
{
    const struct request *request = page->request;
    page->target = target_new(request->snapshot, (const char *const *)request->assumed, error);
    g_autoptr(file_vector) file =
        page->target ? snapshot_file(request->snapshot, request->path, error) : NULL;
    return file && target_survey(page->target, file, error);
}

bool page_file(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_load(request, &revision, error) ||
        !revision_choice_redirect(request, revision, reply, error))
        return false;
    if (reply->location->len)
        return true;

    struct file_page page = {request, .revision = revision};
    g_autoptr(build_rule_vector) rules = page.rules =
        revision ? NULL
                 : kbuild_rules(request->snapshot, request->path, &page.has_all_rules, error);
    bool ok = (revision || rules) && (!request->assumed || assume(&page, error)) &&
              (!request_is_true(request, "a") || annotate(&page, error));
    if (ok)
        write_page(reply, &page);
    g_clear_pointer(&page.blame, blame_free);
    target_free(page.target);
    return ok && source_check(request->source, error);
}
