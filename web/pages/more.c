#include "base/path.h"
#include "excerpt.h"
#include "form.h"
#include "html.h"
#include "layout.h"
#include "pages.h"
#include "url.h"

static void write_page(GString *out, const struct request *request,
                       const struct search_request *asked, const GArray *hits)
{
    g_autofree char *description = form_describe(asked);
    g_autofree char *title = g_strdup_printf("%s in %s", description, path_name(request->path));

    layout_begin(out, request, "more", title);
    layout_path_bar_begin(out, request);
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    url_fields(out, asked);
    html_markup(out, "\">Search all files</a>");
    layout_path_bar_end(out);

    html_markup(out, "<div id=\"results\">\n<p class=\"pagetitle\">Searched <b>");
    html_text(out, slice_of(description));
    html_markup(out, "</b> (");
    layout_quantity(out, hits->len, "match", "matches");
    html_markup(out, " in this file)</p>\n<code class=\"con\">");
    excerpt_write(out, request, request->path, hits, G_MAXUINT);
    html_markup(out, "</code>\n</div>\n");
    layout_end(out);
}

bool page_more(const struct request *request, struct reply *reply, GError **error)
{
    struct search_request asked;
    if (!form_read(request, &asked, error) || !request_load_file(request, error))
        return false;
    if (!form_has_name(&asked)) {
        url_path(reply_redirect(reply), request, "/xref/", slice_of(request->path));
        return true;
    }

    asked.file = request->path;
    struct search *search = search_new(request->query, &asked, error);
    if (!search)
        return false;
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    if (search_files(search)->len > 0)
        search_hits(search, request->source, hits);
    write_page(reply->body, request, &asked, hits);
    search_free(search);
    return source_check(request->source, error);
}
