/* A tree of callers or callees. */
#include "query/calls/calls.h"
#include "preproc/target.h"
#include "web/html/assumed.h"
#include "web/html/entity_links.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { DEFAULT_DEPTH = 3, DEPTH_MAX = 10, ROWS_MAX = 5000 };

struct call_page {
    GString *out;
    const struct request *request;
    enum call_direction direction;
    guint depth;
    const char *uses; /* patterns with commas between, or NULL */
    struct call_graph graph;
    bool *is_opened, *has_shown_uses; /* by node */
    size_t rows;
};

static void write_uses(struct call_page *page, size_t index)
{
    const struct call_node *node = &page->graph.nodes.items[index];
    if (!node->use_count || page->has_shown_uses[index])
        return;
    page->has_shown_uses[index] = true;
    html_markup(page->out, "<p class=\"uses\">uses");
    for (size_t i = 0; i < node->use_count; i++) {
        struct slice name = slice_of(page->graph.uses.items[node->first_use + i]);
        html_markup(page->out, " <a href=\"");
        url_name(page->out, page->request, SEARCH_DEFS, name);
        link_finish(page->out, page->request, name, "");
    }
    html_markup(page->out, "</p>");
}

/* It leads to the tree that starts there. */
static void write_name(struct call_page *page, const struct call_node *node)
{
    GString *out = page->out;
    if (!*node->name) {
        html_markup(out, "<span class=\"name\">(file level)</span>");
        return;
    }
    html_markup(out, "<a class=\"name\" href=\"");
    url_route(out, page->request, page->direction == CALLERS ? "/callers?name=" : "/callees?name=");
    html_url_argument(out, slice_of(node->name));
    entity_url_place(out, node->at);
    g_string_append_printf(out, "&amp;depth=%u%s", page->depth, page->uses ? "&amp;uses=" : "");
    html_url_argument(out, slice_of(page->uses ? page->uses : ""));
    link_finish(out, page->request, slice_of(node->name), "");
}

static void write_site(struct call_page *page, const struct call_site *site, bool opens)
{
    GString *out = page->out;
    const struct call_node *found = &page->graph.nodes.items[site->found];
    write_name(page, found);
    html_markup(out, " <a class=\"place\" href=\"");
    url_line(out, page->request, site->file->path, site->line);
    html_markup(out, "\">");
    html_text(out, slice_of(site->file->path));
    g_string_append_printf(out, ":%u</a>", site->line);
    html_markup(out, found->is_macro ? " <i>macro</i>" : "");
    html_markup(out, site->is_override ? " <i>virtual</i>" : "");
    if (site->one_of)
        g_string_append_printf(out,
                               " <i class=\"doubt\" title=\"This call may mean any of "
                               "%u functions\">unsure, 1 of %u</i>",
                               site->one_of, site->one_of);
    else if (site->is_unsure)
        html_markup(out,
                    " <i class=\"doubt\" title=\"This call may mean another function\">unsure</i>");
    const char *remark = call_remark(&page->graph, site, opens);
    if (remark)
        g_string_append_printf(out, " <i%s>%s</i>", found->site_count ? "" : " class=\"doubt\"",
                               remark);
}

static void write_branches(struct call_page *page, const struct call_node *node)
{
    GString *out = page->out;
    html_markup(out, "<ul>\n");
    for (size_t i = 0; i < node->site_count; i++) {
        if (page->rows++ >= ROWS_MAX) {
            g_string_append_printf(out, "<li class=\"hint\">and %zu more</li>\n",
                                   node->site_count - i);
            break;
        }
        const struct call_site *site = &page->graph.sites.items[node->first_site + i];
        const struct call_node *found = &page->graph.nodes.items[site->found];
        bool opens = call_opens(&page->graph, site, page->is_opened);
        bool folds = opens && found->site_count;
        html_markup(out, "<li><div>");
        write_site(page, site, opens);
        /* A summary is a button, and may hold no links. */
        html_markup(out, folds ? "</div><details open><summary aria-label=\"Branch\"></summary>"
                               : "</div>");
        write_uses(page, site->found);
        if (folds)
            write_branches(page, found);
        html_markup(out, folds ? "</details></li>\n" : "</li>\n");
    }
    html_markup(out, "</ul>");
}

static void write_form(struct call_page *page, const char *name)
{
    GString *out = page->out;
    html_markup(out, "<form class=\"choices\">");
    url_write_sticky_inputs(out, page->request);
    html_markup(out, "<label>Name <input name=\"name\" value=\"");
    html_attribute(out, slice_of(name));
    g_string_append_printf(out,
                           "\"></label>\n<label>Depth <input name=\"depth\" type=\"number\" "
                           "min=\"1\" max=\"%d\" value=\"%u\"></label>\n<label>Uses <input "
                           "name=\"uses\" placeholder=\"FLAG_*\" value=\"",
                           DEPTH_MAX, page->depth);
    html_attribute(out, slice_of(page->uses ? page->uses : ""));
    html_markup(out, "\"></label>\n");
    for (enum call_direction each = page->direction, i = 0; i < 2; each = !each, i++) {
        html_markup(out, "<button formaction=\"");
        url_route(out, page->request, each == CALLERS ? "/callers" : "/callees");
        g_string_append_printf(out, "\">%s</button>\n", each == CALLERS ? "Callers" : "Callees");
    }
    html_markup(out, "</form>\n");
}

static void write_page(struct call_page *page, const char *name)
{
    GString *out = page->out;
    const struct call_graph *graph = &page->graph;
    g_autofree char *title =
        g_strconcat(page->direction == CALLERS ? "Callers of " : "Callees of ", name, NULL);
    layout_begin(out, page->request, "calls", title);
    html_markup(out, "<h1>");
    html_text(out, slice_of(title));
    html_markup(out, "</h1>\n");
    write_form(page, name);
    assumed_write_left_out(out, page->request, graph->left_out, true,
                           graph->target && target_is_cut(graph->target));
    if (graph->cut)
        html_markup(out, "<p class=\"note\">The tree reached its limit, and was cut where it says "
                         "so.</p>\n");
    page->is_opened = g_new0(bool, graph->nodes.count);
    page->has_shown_uses = g_new0(bool, graph->nodes.count);
    html_markup(out, "<div id=\"calls\">");
    write_uses(page, 0);
    if (graph->sites.count)
        write_branches(page, graph->nodes.items);
    else
        html_markup(out, "<p>No calls are known.</p>");
    html_markup(out, "</div>\n");
    layout_end(out);
}

static bool answer(const struct request *request, struct reply *reply,
                   enum call_direction direction, GError **error)
{
    struct lookup_request asked = {.name = request_argument(request, "name"),
                                   .assumed = (const char *const *)request->assumed};
    if (!asked.name)
        return fail(error, ERROR_INVALID, "give the name of a function or macro");
    const char *name = asked.name;
    if (!entity_read_place(request, name, &asked.at, error))
        return false;
    asked.name = asked.at.path ? NULL : name;
    guint depth = request_number(request, "depth", 1, DEFAULT_DEPTH);
    struct call_page page = {reply->body, request, direction, MIN(depth, DEPTH_MAX),
                             .uses = request_argument(request, "uses")};
    g_auto(GStrv) patterns = page.uses ? g_strsplit_set(page.uses, ", ", -1) : NULL;
    bool ok =
        query_calls(request->snapshot,
                    &(struct call_request){asked, direction, page.depth, .targets = TARGETS_FOLDED},
                    &page.graph, error) &&
        (!patterns ||
         calls_find_uses(request->snapshot, &page.graph, (const char *const *)patterns, error));
    if (ok)
        write_page(&page, name);
    if (ok && asked.name && !page.graph.sites.count)
        ok = entity_report_unknown_name(request, reply, name,
                                        direction == CALLERS ? "/callers" : "/callees", error);
    g_free(page.is_opened);
    g_free(page.has_shown_uses);
    call_graph_release(&page.graph);
    return ok;
}

bool page_callers(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, CALLERS, error);
}

bool page_callees(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, CALLEES, error);
}
