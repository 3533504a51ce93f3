#include "query/calls/call_dot.h"

#include "measure/imports.h"

struct dot_writer {
    struct call_drawing drawing;
    GHashTable *nodes, *edges; /* those that are written */
    GString *edge_text;
};

/* Graphviz reads entities and backslashes in a label, and a terminal reads control characters. */
static void append_string(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (*at == '&')
            g_string_append(out, "&amp;");
        else if (*at == '\\' || *at == '"')
            g_string_append_c(g_string_append_c(out, '\\'), *at);
        else
            g_string_append_unichar(
                out, g_unichar_iscntrl(g_utf8_get_char(at)) ? '?' : g_utf8_get_char(at));
    }
    g_string_append_c(out, '"');
}

static struct dot_writer begin(struct call_drawing drawing)
{
    g_string_append(drawing.out, "digraph calls {\n  rankdir=LR;\n  node [shape=box];\n");
    return (struct dot_writer){drawing, g_hash_table_new(NULL, NULL),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               g_string_new(NULL)};
}

static void finish(struct dot_writer *writer)
{
    g_string_append(g_string_append(writer->drawing.out, writer->edge_text->str), "}\n");
    g_hash_table_unref(writer->nodes);
    g_hash_table_unref(writer->edges);
    g_string_free(writer->edge_text, TRUE);
}

static void add_node(struct dot_writer *writer, size_t number, const struct call_node *node,
                     bool is_bold)
{
    if (!g_hash_table_add(writer->nodes, GSIZE_TO_POINTER(number)))
        return;
    GString *out = writer->drawing.out;
    g_autofree char *link = writer->drawing.link && *node->name
                                ? writer->drawing.link(node, writer->drawing.data)
                                : NULL;
    g_string_append_printf(out, "  n%zu [label=", number);
    append_string(out, call_node_label(node));
    if (link)
        append_string(g_string_append(out, ", URL="), link);
    g_string_append_printf(out, "%s%s];\n", is_bold ? ", style=bold" : "",
                           node->is_pointer ? ", shape=folder" : "");
}

static void add_edge(struct dot_writer *writer, size_t caller, size_t callee,
                     const struct call_site *site, struct edge_share share)
{
    g_autofree char *via = call_via_text(site);
    g_autoptr(GString) label = g_string_new(via);
    if (share.cost)
        g_string_append_printf(label, "%s%s", via ? ", " : "",
                               percentage_of(share.cost, share.callee_total).text);
    GString *edge = g_string_new(NULL);
    g_string_printf(edge, "  n%zu -> n%zu%s", caller, callee,
                    site->via      ? " [style=dashed]"
                    : site->one_of ? " [style=dotted]"
                                   : "");
    if (label->len) {
        append_string(g_string_append(edge, " [label="), label->str);
        g_string_append_c(edge, ']');
    }
    char *text = g_string_free(g_string_append(edge, ";\n"), FALSE);
    if (g_hash_table_add(writer->edges, text))
        g_string_append(writer->edge_text, text);
}

void call_dot_graph(struct call_drawing drawing, const struct call_graph *graph,
                    const measured_call_vector *calls, enum call_direction direction)
{
    struct dot_writer writer = begin(drawing);
    add_node(&writer, 0, graph->nodes.items, true);
    VECTOR_FOREACH (const struct measured_call, call, calls) {
        const struct call_site *site = call->site;
        add_node(&writer, site->from, &graph->nodes.items[site->from], false);
        add_node(&writer, site->found, &graph->nodes.items[site->found], false);
        add_edge(&writer, direction == CALLERS ? site->found : site->from,
                 direction == CALLERS ? site->from : site->found, site, call->share);
    }
    finish(&writer);
}

void call_dot_chains(struct call_drawing drawing, const struct chains *chains, size_t first,
                     size_t end)
{
    struct dot_writer writer = begin(drawing);
    for (size_t i = first * chains->length; i < end * chains->length; i++) {
        const struct chain_call *call = &chains->calls.items[i];
        add_node(&writer, call->caller_number, call->caller, i % chains->length == 0);
        add_node(&writer, call->callee_number, call->callee, (i + 1) % chains->length == 0);
        add_edge(&writer, call->caller_number, call->callee_number, call->site,
                 (struct edge_share){0});
    }
    finish(&writer);
}
