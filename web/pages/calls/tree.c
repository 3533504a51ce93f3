/* A tree of callers or callees. */
#include "web/html/assumed.h"
#include "web/html/calls/call_rows.h"
#include "web/html/calls/graphviz.h"
#include "web/html/entity_links.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { DEFAULT_DEPTH = 3, DEPTH_MAX = 10, DIRECT_ROWS_MAX = 5000 };

/* Past these, branches are opened on demand. */
enum { FILES_MAX = 500, ROWS_MAX = 1000 };

struct call_page {
    GString *out;
    const struct request *request;
    enum call_direction direction;
    guint depth;
    const char *uses; /* patterns with commas between, or NULL */
    struct call_graph graph;
    bool is_direct;
    bool *is_opened, *has_shown_uses, *is_deferred; /* by node */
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

/* Of the tree that starts at a node; not yet ended. */
static void write_url(struct call_page *page, const struct call_node *node, guint depth)
{
    GString *out = page->out;
    call_url(out, page->request,
             page->direction == CALLERS ? "/callers?name=" : "/callees?name=", node);
    url_add_number(out, "depth", depth);
    url_add(out, "direct", page->is_direct ? "true" : NULL);
    url_add(out, "uses", page->uses);
}

static void write_site(struct call_page *page, const struct call_site *site, bool opens)
{
    GString *out = page->out;
    const struct call_node *found = &page->graph.nodes.items[site->found];
    if (*found->name && !found->is_pointer) {
        html_markup(out, "<a class=\"name\" href=\"");
        write_url(page, found, page->depth);
        link_finish(out, page->request, slice_of(found->name), "");
    } else {
        call_write_name(out, page->request, found);
    }
    html_markup(out, " ");
    call_write_site(out, page->request, site, found);
    const char *remark =
        page->is_deferred[site->found] ? NULL : call_remark(&page->graph, site, opens);
    if (remark)
        g_string_append_printf(out, " <i%s>%s</i>", found->site_count ? "" : " class=\"doubt\"",
                               remark);
}

/* A summary is a button, and may hold no links. */
#define SUMMARY "<summary aria-label=\"Branch\"></summary>"

/* A script fills it in when it is opened; without one, it holds a link. */
static void write_closed_branch(struct call_page *page, const struct call_node *node)
{
    GString *out = page->out;
    html_markup(out, "<details data-url=\"");
    write_url(page, node, 1);
    html_markup(out, "&amp;branch=true");
    url_close(out, page->request, "\">" SUMMARY "<p><a href=\"");
    write_url(page, node, page->depth);
    url_close(out, page->request, "\">Go on from here</a></p></details>");
}

static void write_branches(struct call_page *page, const struct call_node *node)
{
    GString *out = page->out;
    html_markup(out, "<ul>\n");
    for (size_t i = 0; i < MIN(node->site_count, DIRECT_ROWS_MAX); i++) {
        const struct call_site *site = &page->graph.sites.items[node->first_site + i];
        const struct call_node *found = &page->graph.nodes.items[site->found];
        bool opens = call_opens(&page->graph, site, page->is_opened);
        html_markup(out, "<li><div>");
        write_site(page, site, opens);
        html_markup(out, "</div>");
        write_uses(page, site->found);
        if (page->is_deferred[site->found] && !site->is_leaf && *found->name) {
            write_closed_branch(page, found);
        } else if (opens && (found->site_count || found->escape_count)) {
            html_markup(out, "<details open>" SUMMARY);
            write_branches(page, found);
            html_markup(out, "</details>");
        }
        html_markup(out, "</li>\n");
    }
    if (node->site_count > DIRECT_ROWS_MAX)
        g_string_append_printf(out, "<li class=\"hint\">and %zu more</li>\n",
                               node->site_count - DIRECT_ROWS_MAX);
    call_write_escapes(out, page->request, &page->graph, node);
    html_markup(out, "</ul>");
}

/* The sites are in the order of the levels, so nearer branches get the room first. */
static void choose_deferred(struct call_page *page)
{
    const struct call_graph *graph = &page->graph;
    for (size_t i = 1; i < graph->nodes.count; i++) {
        const struct call_node *node = &graph->nodes.items[i];
        page->is_deferred[i] = node->state == CALL_UNFOLLOWED || node->state == CALL_CUT ||
                               node->has_unread_pointers ||
                               (node->site_count && node->first_site + node->site_count > ROWS_MAX);
    }
}

static void write_tree(struct call_page *page)
{
    const struct call_graph *graph = &page->graph;
    g_autofree bool *flags = g_new0(bool, 3 * graph->nodes.count);
    page->is_opened = flags;
    page->has_shown_uses = flags + graph->nodes.count;
    page->is_deferred = flags + 2 * graph->nodes.count;
    choose_deferred(page);
    if (!request_is_true(page->request, "branch"))
        write_uses(page, 0);
    if (graph->sites.count || graph->escapes.count)
        write_branches(page, graph->nodes.items);
    else
        html_markup(page->out, "<p class=\"hint\">No calls are known.</p>");
}

/* Draws as many whole levels as are few enough to read. */
static bool write_picture(struct call_page *page, GError **error)
{
    const struct call_graph *graph = &page->graph;
    const struct call_node *nodes = graph->nodes.items;
    unsigned levels = graph->sites.count > GRAPHVIZ_EDGES_MAX
                          ? nodes[graph->sites.items[GRAPHVIZ_EDGES_MAX].from].depth
                          : DEPTH_MAX;
    /* One wide level says no more than the list does. */
    bool is_star = (levels == 1 || graph->sites.count == nodes->site_count) &&
                   nodes->site_count > CALLS_TARGETS_FEW;
    if (!levels || !graph->sites.count || is_star)
        return true;
    g_autoptr(measured_call_vector) calls = calls_measure(page->request->snapshot, graph, error);
    if (!calls)
        return false;
    VECTOR_KEEP(struct measured_call, call, calls, nodes[call->site->from].depth < levels);
    g_autoptr(GString) dot = g_string_new(NULL);
    call_dot_graph(graphviz_drawing(dot, page->request), graph, calls, page->direction);
    graphviz_write(page->out, dot);
    return true;
}

static void write_form(struct call_page *page, const struct entity_link *link)
{
    GString *out = page->out;
    html_markup(out, "<form class=\"choices\">");
    url_write_sticky_inputs(out, page->request);
    html_markup(out, "<label>Name <input name=\"name\" value=\"");
    html_attribute(out, slice_of(link->name));
    g_string_append_printf(out,
                           "\"></label>\n<label>Depth <input name=\"depth\" type=\"number\" "
                           "min=\"1\" max=\"%d\" value=\"%u\"></label>\n<label>Uses <input "
                           "name=\"uses\" placeholder=\"FLAG_*\" value=\"",
                           DEPTH_MAX, page->depth);
    html_attribute(out, slice_of(page->uses ? page->uses : ""));
    html_markup(out, "\"></label>\n");
    call_write_direct_box(out, page->is_direct);
    call_write_place_input(out, link);
    for (enum call_direction each = page->direction, i = 0; i < 2; each = !each, i++) {
        html_markup(out, "<button formaction=\"");
        url_route(out, page->request, each == CALLERS ? "/callers" : "/callees");
        g_string_append_printf(out, "\">%s</button>\n", each == CALLERS ? "Callers" : "Callees");
    }
    html_markup(out, "</form>\n");
}

static bool write_page(struct call_page *page, const struct entity_link *link, GError **error)
{
    GString *out = page->out;
    const struct call_graph *graph = &page->graph;
    g_autofree char *title =
        g_strconcat(page->direction == CALLERS ? "Callers of " : "Callees of ", link->name, NULL);
    layout_begin(out, page->request, "calls", title);
    html_markup(out, "<h1>");
    html_text(out, slice_of(title));
    html_markup(out, "</h1>\n");
    write_form(page, link);
    html_markup(out, "<p class=\"hint\"><a href=\"");
    call_url(out, page->request,
             "/paths?from=", &(struct call_node){(char *)link->name, link->id, .at = link->at});
    url_close(out, page->request, "\">Find the paths from it to another function</a></p>\n");
    assumed_write_left_out(out, page->request, graph->left_out, true,
                           graph->target && target_is_cut(graph->target));
    if (graph->nodes.items->has_unread_pointers)
        html_markup(out, "<p class=\"note\">The search through pointers reached its limit, so it "
                         "may have more callers.</p>\n");
    if (!write_picture(page, error))
        return false;
    html_markup(out, "<div id=\"calls\">");
    write_tree(page);
    html_markup(out, "</div>\n");
    layout_end(out);
    return true;
}

static bool answer(const struct request *request, struct reply *reply,
                   enum call_direction direction, GError **error)
{
    struct entity_link link;
    struct call_request asked = {
        .direction = direction,
        .depth = MIN(request_number(request, "depth", 1, DEFAULT_DEPTH), DEPTH_MAX),
        .is_direct = request_is_true(request, "direct"),
        .targets = TARGETS_FOLDED,
        .files_max = FILES_MAX};
    if (!entity_read_link(request, "name", &link, &asked.function, error))
        return false;
    struct call_page page = {reply->body,
                             request,
                             direction,
                             asked.depth,
                             request_argument(request, "uses"),
                             .is_direct = asked.is_direct};
    g_auto(GStrv) patterns = page.uses ? g_strsplit_set(page.uses, ", ", -1) : NULL;
    bool ok = query_calls(request->snapshot, &asked, &page.graph, error) &&
              (!patterns || calls_find_uses(request->snapshot, &page.graph,
                                            (const char *const *)patterns, error));
    if (ok && request_is_true(request, "branch"))
        write_tree(&page);
    else if (ok)
        ok = write_page(&page, &link, error);
    if (ok && asked.function.name && !page.graph.sites.count)
        ok = entity_report_unknown_name(request, reply, link.name,
                                        direction == CALLERS ? "/callers" : "/callees", error);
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
