#include "util/path.h"
#include "web/html/assumed.h"
#include "web/html/excerpt.h"
#include "web/html/form.h"
#include "web/html/layout.h"
#include "web/html/results/query_fault.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

static size_t count_matches(struct search *search, struct source *source,
                            const struct indexed_file *file)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    size_t count = 0;
    for (struct hit_range range = source_ranges(source); hit_range_next(&range);
         count += hits->count)
        search_hits_in(search, source, file, &range, hits);
    return count;
}

/* `file` is NULL if it does not match. */
static void write_page(struct reply *reply, const struct request *request,
                       const struct search_request *asked, struct search *search,
                       const struct indexed_file *file)
{
    GString *out = reply->body;
    size_t count = file ? count_matches(search, request->source, file) : 0;
    bool was_cut_short = search_is_cut_short(search);
    g_autofree char *description = form_describe(asked);
    g_autofree char *title = g_strdup_printf("%s in %s", description, path_name(request->path));

    layout_begin(out, request, "more", title);
    layout_path_bar_begin(out, request);
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    form_write_arguments(out, request, asked);
    html_markup(out, URL_NO_REDIRECT);
    url_close(out, request, "\">Search all files</a>");
    layout_path_bar_end(out);

    html_markup(out, "<div id=\"results\">\n<p class=\"pagetitle\">Searched <b>");
    html_text(out, slice_of(description));
    html_markup(out, "</b> (");
    layout_quantity(out, count, "match", "matches");
    html_markup(out, " in this file)</p>\n");
    search_write_cut_short(out, search);
    assumed_write_left_out(out, request, search_left_out(search), true,
                           search_is_unsettled(search));
    html_markup(out, "<code class=\"con\">");
    if (count) {
        search_allow_time(search, asked->time_limit_ms);
        excerpt_write_all(reply, request, search, file, form_context(request));
    }
    html_markup(out, "</code>\n");
    if (!was_cut_short)
        search_write_cut_short(out, search);
    html_markup(out, "</div>\n");
    layout_end(out);
}

static void answer(const struct request *request, struct reply *reply,
                   const struct search_request *asked, struct search *search)
{
    if (!search_has_lines(search)) {
        url_path(reply_redirect(reply), request, "/xref/", slice_of(request->path));
        return;
    }
    g_autoptr(file_vector) files = search_candidates(search);
    const struct indexed_file *file = files->items;
    bool matches = files->count && search_confirm(search, request->source, file);
    write_page(reply, request, asked, search, matches ? file : NULL);
}

bool page_more(const struct request *request, struct reply *reply, GError **error)
{
    struct search_request asked = form_read(request);
    struct search_request in_file = asked;
    in_file.file = request->path;
    in_file.projects = NULL; /* the path has chosen one */
    struct search *search;
    if (!request_load_file(request, error) ||
        !search_or_explain(request, &in_file, reply, &search, error))
        return false;
    if (search)
        answer(request, reply, &asked, search);
    search_free(search);
    return source_check(request->source, error);
}
