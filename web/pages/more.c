#include "assumed.h"
#include "base/path.h"
#include "excerpt.h"
#include "form.h"
#include "html.h"
#include "layout.h"
#include "pages.h"
#include "query_fault.h"
#include "url.h"

static void write_page(GString *out, const struct request *request,
                       const struct search_request *asked, struct search *search,
                       const GArray *hits)
{
    g_autofree char *description = form_describe(asked);
    g_autofree char *title = g_strdup_printf("%s in %s", description, path_name(request->path));

    layout_begin(out, request, "more", title);
    layout_path_bar_begin(out, request);
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    form_write_arguments(out, request, asked);
    html_markup(out, URL_NO_REDIRECT "\">Search all files</a>");
    layout_path_bar_end(out);

    html_markup(out, "<div id=\"results\">\n<p class=\"pagetitle\">Searched <b>");
    html_text(out, slice_of(description));
    html_markup(out, "</b> (");
    layout_quantity(out, hits->len, "match", "matches");
    html_markup(out, " in this file)</p>\n");
    search_write_cut_short(out, search);
    assumed_write_left_out(out, request, search_left_out(search), true,
                           search_is_unsettled(search));
    html_markup(out, "<code class=\"con\">");
    excerpt_write(out, request, request->path, hits, form_context(request));
    html_markup(out, "</code>\n</div>\n");
    layout_end(out);
}

static void answer(const struct request *request, struct reply *reply,
                   const struct search_request *asked, struct search *search)
{
    if (!search_has_lines(search)) {
        url_path(reply_redirect(reply), request, "/xref/", slice_of(request->path));
        return;
    }
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    g_autoptr(GArray) files = search_candidates(search);
    const struct indexed_file *file = (const struct indexed_file *)files->data;
    if (files->len && search_confirm(search, request->source, file))
        search_hits(search, request->source, file, 0, hits);
    write_page(reply->body, request, asked, search, hits);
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
