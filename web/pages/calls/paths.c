/* The shortest chains of calls between two functions. */
#include "web/html/calls/call_rows.h"
#include "web/html/calls/graphviz.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { CHAINS_SHOWN = 20, OUTSIDE_SHOWN = 100 };

static void write_top(GString *out, const struct request *request, const struct entity_link *from,
                      const char *to, bool is_direct)
{
    g_autofree char *title = g_strconcat("Paths from ", from->name, to ? " to " : NULL, to, NULL);
    layout_begin(out, request, "calls", title);
    html_markup(out, "<h1>");
    html_text(out, slice_of(title));
    html_markup(out, "</h1>\n<form class=\"choices\">");
    url_write_sticky_inputs(out, request);
    html_markup(out, "<label>From <input name=\"from\" required value=\"");
    html_attribute(out, slice_of(from->name));
    html_markup(out, "\"></label>\n<label>To <input name=\"to\" required value=\"");
    html_attribute(out, slice_of(to ? to : ""));
    html_markup(out, "\"></label>\n");
    call_write_direct_box(out, is_direct);
    call_write_place_input(out, from);
    html_markup(out, "<button>Find paths</button></form>\n");
}

static void write_chains(GString *out, const struct request *request, const struct chains *chains)
{
    size_t shown = MIN(chains->count, CHAINS_SHOWN);
    html_markup(out, "<p class=\"hint\">");
    layout_quantity(out, chains->count, "shortest chain", "shortest chains");
    html_markup(out, " of ");
    layout_quantity(out, chains->length, "call", "calls");
    if (shown < chains->count)
        g_string_append_printf(out, "; these are the first %zu", shown);
    html_markup(out, chains->may_have_more
                         ? ". The search ended early, so there may be others.</p>\n"
                         : ".</p>\n");
    g_autoptr(GString) dot = g_string_new(NULL);
    call_dot_chains(graphviz_drawing(dot, request), chains, 0, shown);
    graphviz_write(out, dot);
    html_markup(out, "<div id=\"calls\">");
    for (size_t i = 0; i < shown * chains->length; i++) {
        const struct chain_call *call = &chains->calls.items[i];
        if (i % chains->length == 0) {
            html_markup(out, "<ol><li>");
            call_write_name(out, request, call->caller);
            html_markup(out, "</li>\n");
        }
        html_markup(out, "<li>");
        call_write_name(out, request, call->callee);
        html_markup(out, " ");
        call_write_site(out, request, call->site, call->callee);
        html_markup(out, (i + 1) % chains->length ? "</li>\n" : "</li></ol>\n");
    }
    html_markup(out, "</div>\n");
}

static void write_verdict(GString *out, const struct chains *chains)
{
    g_autofree char *verdict =
        chains->is_from_defined
            ? chains_verdict(chains)
            : g_strdup("the tree does not define the first function, so its calls are unknown");
    *verdict = g_ascii_toupper(*verdict);
    html_markup(out, "<p class=\"note\">");
    html_text(out, slice_of(verdict));
    html_markup(out, ".</p>\n");
    for (guint i = 0; chains->is_from_defined && i < MIN(chains->outside->len, OUTSIDE_SHOWN);
         i++) {
        html_markup(out,
                    i ? ", " : "<p class=\"hint\">It reaches these functions outside the tree: ");
        html_text(out, slice_of(chains->outside->pdata[i]));
        html_markup(out, i + 1 == chains->outside->len ? ".</p>\n"
                         : i + 1 == OUTSIDE_SHOWN      ? ", …</p>\n"
                                                       : "");
    }
}

bool page_paths(const struct request *request, struct reply *reply, GError **error)
{
    struct entity_link from;
    struct chain_request asked = {.to.name = request_argument(request, "to"),
                                  .is_direct = request_is_true(request, "direct")};
    if (!entity_read_link(request, "from", &from, &asked.from, error))
        return false;
    struct chains chains = {0};
    bool ok = !asked.to.name || query_chains(request->snapshot, &asked, &chains, error);
    if (ok) {
        write_top(reply->body, request, &from, asked.to.name, asked.is_direct);
        if (chains.count)
            write_chains(reply->body, request, &chains);
        else if (asked.to.name)
            write_verdict(reply->body, &chains);
        layout_end(reply->body);
    }
    if (ok && !chains.count && asked.from.name)
        ok = entity_report_unknown_name(request, reply, from.name, "/entity", error);
    if (ok && !chains.count && asked.to.name && reply->status == HTTP_OK)
        ok = entity_report_unknown_name(request, reply, asked.to.name, "/entity", error);
    chains_release(&chains);
    return ok;
}
