#include "query/search/refinement.h"
#include "util/path.h"
#include "web/html/assumed.h"
#include "web/html/entity_links.h"
#include "web/html/excerpt.h"
#include "web/html/form.h"
#include "web/html/history/found_commits.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/html/pager.h"
#include "web/html/results/complete_link.h"
#include "web/html/results/facet_links.h"
#include "web/html/results/no_match.h"
#include "web/html/results/query_fault.h"
#include "web/html/results/symbol_choice.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { LINES_PER_FILE = 10 };

struct results {
    const struct request *request;
    struct search_request asked;
    bool is_for_symbol; /* a link in a file led here */
    struct search *search;
    struct pager pager;
    file_vector *files;              /* of this page */
    hit_vector *hits;                /* of the file last loaded */
    struct message_matches *commits; /* NULL until the page is written */
};

static const struct indexed_file *file_at(const struct results *results, guint index)
{
    return &results->files->items[index];
}

static void write_folder_row(GString *out, const struct request *request, struct slice folder)
{
    html_markup(out, "<tr class=\"dir\"><td colspan=\"3\"><a href=\"");
    url_path(out, request, "/xref/", folder);
    url_close(out, request, "\">/");
    html_text(out, folder);
    html_markup(out, "</a></td></tr>\n");
}

static bool write_lines(GString *out, struct results *results, const struct indexed_file *file,
                        GError **error)
{
    const struct request *request = results->request;
    if (!source_load(request->source, request->snapshot, file, error))
        return false;
    bool has_more =
        search_hits(results->search, request->source, file, LINES_PER_FILE, results->hits);
    g_autoptr(hit_vector) together = hit_vector_new();
    search_split_hits(results->search, request->source, results->hits, together);
    excerpt_write(out, request, file->path, together, form_context(request));
    if (together->count && results->hits->count)
        html_markup(out, "<span class=\"gap\"></span>\n");
    excerpt_write(out, request, file->path, results->hits, form_context(request));
    if (has_more) {
        html_markup(out, "<a class=\"more\" href=\"");
        url_path(out, request, "/more/", slice_of(file->path));
        form_write_arguments(out, request, &results->asked);
        url_close(out, request, "\">[all …]</a>");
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
    link_finish(out, results->request, slice_of(path_name(file->path)),
                "</td><td><code class=\"con\">");
    if (search_has_lines(results->search) && !write_lines(out, results, file, error))
        return false;
    found_commits_write_of(out, results->request, results->commits, file->path);
    html_markup(out, "</code></td></tr>\n");
    return true;
}

/* Each folder comes once, where its first file does. */
static bool write_table(GString *out, struct results *results, GError **error)
{
    guint count = results->files->count;
    g_autofree bool *is_written = g_new0(bool, count);
    html_markup(out, "<table>\n");
    for (guint first = 0; first < count; first++) {
        if (is_written[first])
            continue;
        struct slice folder = path_folder(file_at(results, first)->path);
        write_folder_row(out, results->request, folder);
        for (guint i = first; i < count; i++) {
            if (is_written[i] || !slice_equal(folder, path_folder(file_at(results, i)->path)))
                continue;
            is_written[i] = true;
            if (!write_file_row(out, results, file_at(results, i), error))
                return false;
        }
    }
    html_markup(out, "</table>\n");
    return true;
}

static void write_sort_links(GString *out, const struct results *results)
{
    struct search_request other = results->asked;
    html_markup(out, "<nav class=\"sort\" aria-label=\"Order\">Sort by");
    for (other.sort = 0; other.sort < ORDER_COUNT; other.sort++) {
        if (other.sort == ORDER_HOT && !measured_has(results->request, IMPORT_PROFILE) &&
            !measured_has(results->request, IMPORT_COVERAGE))
            continue;
        html_markup(out, " ");
        form_open_link(out, results->request, &other, "",
                       other.sort == results->asked.sort ? " aria-current=\"true\"" : "");
        g_string_append_printf(out, "%s</a>", search_sort_name(other.sort));
    }
    html_markup(out, "</nav>\n");
}

static void write_heading(GString *out, const struct results *results, const char *description)
{
    struct pager pager = results->pager;
    const char *bound = pager.is_exact ? "" : "at least ";
    if (pager.total > 1)
        write_sort_links(out, results);
    /* Clients scrape the next paragraph, so it cannot say what it counts. */
    if (pager.total > 0) {
        html_markup(out, pager.is_exact ? "<p class=\"total\">" : "<p class=\"total\">At least ");
        layout_quantity(out, pager.total, "file matches", "files match");
        html_markup(out, "</p>\n");
    }
    html_markup(out, "<p class=\"pagetitle\">Searched <b>");
    html_text(out, slice_of(description));
    html_markup(out, "</b>");
    if (pager.start < pager.end)
        g_string_append_printf(out, " (Results <b>%u – %u</b> of %s<b>%u</b>) sorted by %s",
                               pager.start + 1, pager.end, bound, pager.total,
                               search_sort_name(results->asked.sort));
    else if (pager.total > 0)
        g_string_append_printf(out, " (this page is past the last of %s<b>%u</b>)", bound,
                               pager.total);
    html_markup(out, "</p>\n");
}

static bool write_found(GString *out, const struct results *results, const GString *table,
                        GError **error)
{
    const struct request *request = results->request;
    struct search_total total = {results->pager.total, results->pager.is_exact};
    html_markup(out, "<div class=\"found\">\n");
    if (!facet_links_write(out, request, &results->asked, results->search, total, error))
        return false;
    html_markup(out, "<div>\n");
    complete_link_write_deferred(out, request, &results->asked, results->search);
    if (results->pager.start == 0 &&
        !symbol_choice_write(out, request, &results->asked, results->search, error))
        return false;
    if (results->pager.start == 0)
        found_commits_write(out, request, &results->asked, results->commits);
    g_string_append_len(out, table->str, (gssize)table->len);
    pager_write(out, request, &results->asked, results->pager);
    html_markup(out, "</div>\n</div>\n");
    return true;
}

static bool write_advice(GString *out, const struct results *results, GError **error)
{
    if (results->pager.total == 0 && results->commits->commits->len) {
        html_markup(out, "<p class=\"note\">No file of the index matches, but commits do.</p>\n");
        found_commits_write(out, results->request, &results->asked, results->commits);
        return true;
    }
    if (results->pager.total == 0 && !search_is_cut_short(results->search))
        return no_match_write(out, results->request, &results->asked, results->search, error);
    return !search_seems_mistyped(results->search) ||
           no_match_write_corrections(out, results->request, &results->asked, results->search,
                                      error);
}

static bool write_page(GString *out, struct results *results, GError **error)
{
    const struct request *request = results->request;
    g_autofree char *description = form_describe(&results->asked);
    results->commits = search_matched_commits(
        results->search, g_get_monotonic_time() + FORM_TIME_LIMIT_MS / 2 * G_TIME_SPAN_MILLISECOND,
        error);
    if (!results->commits)
        return false;
    /* First, since finding the lines may cut the search short too. */
    g_autoptr(GString) table = g_string_new(NULL);
    if (results->files->count && !write_table(table, results, error))
        return false;

    /* Likewise, since a name that has corrections needs no note on macros. */
    g_autoptr(GString) advice = g_string_new(NULL);
    if (!write_advice(advice, results, error))
        return false;

    layout_begin(out, request, "search", description);
    html_markup(out, "<div id=\"results\">\n");
    write_heading(out, results, description);
    search_write_cut_short(out, results->search);
    assumed_write_left_out(out, request, search_left_out(results->search), results->pager.is_exact,
                           search_is_unsettled(results->search));
    html_markup(out, advice->str);
    if (results->pager.total > 0 && !write_found(out, results, table, error))
        return false;
    html_markup(out, "</div>\n");
    layout_end(out);
    return true;
}

/* The file's page could not say that a definition is inferred, or that others were left out. */
static bool needs_explaining(const struct results *results, const struct hit *hit)
{
    return hit->made_by || (!results->is_for_symbol && search_left_out(results->search));
}

static bool jump_or_write_page(struct reply *reply, struct results *results, GError **error)
{
    const struct request *request = results->request;
    const char *const *fields = results->asked.fields;
    if (results->pager.total != 1 || !results->pager.is_exact || results->files->count != 1 ||
        fields[SEARCH_HIST] || !search_has_lines(results->search))
        return write_page(reply->body, results, error);

    const struct indexed_file *file = file_at(results, 0);
    if (!source_load(request->source, request->snapshot, file, error))
        return false;
    bool has_more = search_hits(results->search, request->source, file, 1, results->hits);
    const struct hit *hit = results->hits->items;
    /* A definition links to its uses: with none, that must not lead back to itself. */
    if (has_more || results->hits->count != 1 || needs_explaining(results, hit) ||
        (hit->role == ROLE_DEF && fields[SEARCH_REFS] && !fields[SEARCH_DEFS]))
        return source_check(request->source, error) && write_page(reply->body, results, error);

    url_line(reply_redirect(reply), request, file->path,
             source_line_at(request->source, hit->offset).number);
    return source_check(request->source, error);
}

static bool insists_on_page(const struct results *results)
{
    return request_argument(results->request, "xrd") || search_seems_mistyped(results->search) ||
           results->asked.covered || form_context(results->request);
}

/* A name that its own project lacks may be defined in another. */
static bool widens(const struct results *results)
{
    return results->is_for_symbol && results->asked.projects && results->pager.total == 0 &&
           results->pager.is_exact;
}

static void redirect_to_all_projects(struct reply *reply, const struct results *results)
{
    struct search_request everywhere = results->asked;
    everywhere.projects = NULL;
    GString *target = reply_redirect(reply);
    url_route(target, results->request, "/s");
    form_write_arguments(target, results->request, &everywhere);
}

static bool find_files(struct results *results, GError **error)
{
    struct search_total total;
    /* To find a page past the last, all files must be read. */
    if (complete_link_was_followed(results->request)) {
        g_autoptr(file_vector) none = search_page(results->search, G_MAXINT, 0, &total, error);
        if (!none)
            return false;
    }
    results->pager = pager_read(results->request);
    results->files =
        search_page(results->search, results->pager.start, results->pager.page_size, &total, error);
    if (results->files)
        pager_set_total(&results->pager, total);
    return results->files != NULL;
}

static void results_clear(struct results *results)
{
    g_clear_pointer(&results->files, file_vector_free);
    g_clear_pointer(&results->commits, message_matches_free);
    g_clear_pointer(&results->search, search_free);
}

/* After a fault in the query, which `reply` explains, there is no search. */
static bool run_search(struct reply *reply, struct results *results, GError **error)
{
    results_clear(results);
    return search_or_explain(results->request, &results->asked, reply, &results->search, error) &&
           (!results->search || find_files(results, error));
}

/* To say that nothing matches, or to jump to the only match, takes the whole answer. */
static bool is_too_brief(const struct results *results)
{
    return results->search && results->pager.total <= 1 &&
           (search_deferred_steps(results->search) & DEFERRED_MACROS);
}

static bool answer_from_search(struct reply *reply, struct results *results, GError **error)
{
    search_allow_time(results->search, FORM_TIME_LIMIT_MS / 2);
    if (insists_on_page(results))
        return write_page(reply->body, results, error);
    if (!widens(results))
        return jump_or_write_page(reply, results, error);
    redirect_to_all_projects(reply, results);
    return true;
}

static bool answer(const struct request *request, struct reply *reply, bool is_for_symbol,
                   GError **error)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    struct results results = {request, form_read(request), is_for_symbol, .hits = hits};
    if (form_is_empty(&results.asked)) {
        url_route(reply_redirect(reply), request, "/");
        return true;
    }
    results.asked.is_brief = !complete_link_was_followed(request);
    bool ok = run_search(reply, &results, error);
    if (ok && is_too_brief(&results)) {
        results.asked.is_brief = false;
        ok = run_search(reply, &results, error);
    }
    ok = ok && (!results.search || answer_from_search(reply, &results, error));
    results_clear(&results);
    return ok;
}

bool page_search(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, false, error);
}

bool page_symbol(const struct request *request, struct reply *reply, GError **error)
{
    const char *used = request_argument(request, "defs"),
               *name = used ? used : request_argument(request, "refs");
    g_autofree char *bare = name ? g_strdup(name + (*name == '"')) : NULL;
    if (bare && *name == '"' && g_str_has_suffix(bare, "\""))
        bare[strlen(bare) - 1] = 0;
    struct lookup_request asked = {.assumed = (const char *const *)request->assumed};
    /* The quotes of a `compatible` string such as "syscon" are part of its name. */
    if (!entity_read_place(request, name, &asked.at, error))
        return false;
    if (!asked.at.path || asked.at.made_name) {
        name = bare;
        if (!entity_read_place(request, name, &asked.at, error))
            return false;
    }
    if (!asked.at.path)
        return answer(request, reply, true, error);
    bool has_jumped = false;
    if (used && !entity_jump(request, reply, asked, &has_jumped, error))
        return false;
    if (!has_jumped)
        entity_redirect(reply, request, &(struct entity_link){name, .at = asked.at}, "");
    return true;
}
