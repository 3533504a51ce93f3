/* All the functions that a pointer may hold, a method's overrides, or a class's heirs. */
#include "web/html/calls/symbol_calls.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { ROWS_MAX = 10000 };

static void write_page(GString *out, const struct request *request, const struct entity_link *link,
                       const struct implementations *found)
{
    g_autofree char *title = g_strconcat("Implementations of ", link->name, NULL);
    layout_begin(out, request, "search entity implementations", title);
    html_markup(out, "<h1>Implementations of <a href=\"");
    entity_url_filtered(out, request, link, 0);
    link_finish(out, request, slice_of(link->name), "</h1>\n");
    if (found->is_cut)
        html_markup(out,
                    "<p class=\"note\">The search reached its limit, so there may be more.</p>\n");
    html_markup(out, "<section id=\"implementations\" class=\"symbols\"><h2>");
    if (found->list.count)
        layout_quantity(out, found->list.count, "is known", "are known");
    else
        html_markup(out, found->has_interface
                             ? "None is known."
                             : "This is no pointer to a function, method or class.");
    html_markup(out, "</h2>");
    implementations_write(out, request, found, ROWS_MAX, ROWS_MAX);
    html_markup(out, "</section>\n");
    layout_end(out);
}

bool page_implementations(const struct request *request, struct reply *reply, GError **error)
{
    struct entity_link link;
    struct lookup_request asked;
    if (!entity_read_link(request, "name", &link, &asked, error))
        return false;
    struct implementations found;
    bool ok =
        query_implementations(request->snapshot, &asked, POINTERS_SEARCH_FILES_MAX, &found, error);
    if (ok)
        write_page(reply->body, request, &link, &found);
    if (ok && asked.name && !found.has_interface)
        ok = entity_report_unknown_name(request, reply, link.name, "/implementations", error);
    implementations_release(&found);
    return ok;
}
