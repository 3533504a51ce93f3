#include "web/html/calls/call_rows.h"

#include "query/symbols/entities.h"
#include "web/http/html.h"
#include "web/http/url.h"

void call_url(GString *out, const struct request *request, const char *route,
              const struct call_node *node)
{
    url_route(out, request, route);
    html_url_argument(out, slice_of(node->name));
    if (node->entity)
        g_string_append_printf(out, "&amp;id=" ENTITY_ID_FORMAT, node->entity);
    entity_url_place(out, node->at);
}

void call_write_name(GString *out, const struct request *request, const struct call_node *node)
{
    if (!*node->name) {
        g_string_append_printf(out, "<span class=\"name\">%s</span>", call_node_label(node));
        return;
    }
    html_markup(out, "<a class=\"name\" href=\"");
    call_url(out, request, "/entity?name=", node);
    link_finish(out, request, slice_of(node->name), "");
}

void call_write_place(GString *out, const struct request *request, const char *path, uint32_t line)
{
    link_to_line(out, request, path, line, " class=\"place\"");
}

void call_write_site(GString *out, const struct request *request, const struct call_site *site,
                     const struct call_node *found)
{
    g_autofree char *via = call_via_text(site);
    call_write_place(out, request, site->file->path, site->line);
    html_markup(out, found->is_macro ? " <i>macro</i>" : "");
    html_markup(out, site->is_override ? " <i>virtual</i>" : "");
    if (via) {
        html_markup(out, " <i class=\"via\">");
        html_text(out, slice_of(via));
        html_markup(out, "</i>");
    }
    if (site->one_of)
        g_string_append_printf(out,
                               " <i class=\"doubt\" title=\"This call may mean any of %u "
                               "functions\">unsure, 1 of %u</i>",
                               site->one_of, site->one_of);
    else if (site->is_unsure)
        html_markup(out,
                    " <i class=\"doubt\" title=\"This call may mean another function\">unsure</i>");
    if (found->at.path && (found->is_pointer || site->is_folded) &&
        (site->targets || site->has_more || !site->is_folded)) {
        html_markup(out, " <a href=\"");
        call_url(out, request, "/implementations?name=", found);
        link_finish(out, request, slice_of("targets"), "");
    }
}

void call_write_escapes(GString *out, const struct request *request, const struct call_graph *graph,
                        const struct call_node *node)
{
    for (size_t i = 0; i < MIN(node->escape_count, CALLS_ESCAPES_SHOWN); i++) {
        const struct address_step *escape = &graph->escapes.items[node->first_escape + i];
        g_autofree char *text = call_escape_text(escape);
        html_markup(out, "<li class=\"escape\"><div>its address is ");
        html_text(out, slice_of(text));
        html_markup(out, " at ");
        call_write_place(out, request, escape->file.path, escape->line);
        html_markup(out, "</div></li>\n");
    }
    if (node->escape_count > CALLS_ESCAPES_SHOWN)
        g_string_append_printf(out,
                               "<li class=\"escape\"><div>and so in %zu more places</div></li>\n",
                               node->escape_count - CALLS_ESCAPES_SHOWN);
}

void call_write_direct_box(GString *out, bool is_direct)
{
    g_string_append_printf(
        out,
        "<label><input type=\"checkbox\" name=\"direct\" value=\"true\"%s> Direct "
        "calls only</label>\n",
        is_direct ? " checked" : "");
}

void call_write_place_input(GString *out, const struct entity_link *link)
{
    if (!link->at.path)
        return;
    html_markup(out, "<input type=\"hidden\" name=\"at\" value=\"");
    html_attribute(out, slice_of(link->at.path));
    g_string_append_printf(out, ":%u\"><input type=\"hidden\" name=\"at_name\" value=\"",
                           link->at.offset);
    html_attribute(out, slice_of(link->name));
    html_markup(out, "\">\n");
}
