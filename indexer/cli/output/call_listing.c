#include "cli/output/call_listing.h"

#include "cli/output/listing.h"
#include "cli/output/paths.h"
#include "measure/imports.h"
#include "query/symbols/occurrence_json.h"
#include "util/vector.h"

#define OUTSIDE_FUNCTIONS "(file level)"

/* Each once, at its least depth, by path and offset. */
typedef VECTOR(const struct call_site *) site_list;

static int compare_places(const struct call_site *left, const struct call_site *right)
{
    int order = strcmp(left->file->path, right->file->path);
    order = order ? order : (left->offset > right->offset) - (left->offset < right->offset);
    return order ? order : strcmp(left->name, right->name);
}

static int compare_sites(const void *a, const void *b)
{
    const struct call_site *left = *(const struct call_site *const *)a;
    const struct call_site *right = *(const struct call_site *const *)b;
    int order = compare_places(left, right);
    return order ? order : (left > right) - (left < right);
}

static void list_sites(const struct call_graph *graph, site_list *sites)
{
    VECTOR_FOREACH (const struct call_site, site, &graph->sites)
        *vector_push(sites) = site;
    vector_sort(sites, compare_sites);
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++)
        if (kept == 0 || compare_places(sites->items[kept - 1], sites->items[i]) != 0)
            sites->items[kept++] = sites->items[i];
    sites->count = kept;
}

struct listed_sites {
    const struct call_graph *graph;
    site_list sites;
};

/* The index of the first site that is not before a place. */
static size_t first_site_from(const site_list *sites, const char *path, uint32_t offset)
{
    size_t first = 0;
    for (size_t high = sites->count; first < high;) {
        size_t middle = first + (high - first) / 2;
        int order = strcmp(sites->items[middle]->file->path, path);
        if (order < 0 || (order == 0 && sites->items[middle]->offset < offset))
            first = middle + 1;
        else
            high = middle;
    }
    return first;
}

static bool is_site_of(const struct call_site *site, const char *path, const struct hit *hit)
{
    return site->offset == hit->offset && slice_equal(hit->name, slice_of(site->name)) &&
           strcmp(site->file->path, path) == 0;
}

static enum file_verdict choose_sites(struct source *source, const struct indexed_file *file,
                                      struct hit_range *range, hit_vector *hits, void *data,
                                      GError **error G_GNUC_UNUSED)
{
    const site_list *sites = &((const struct listed_sites *)data)->sites;
    source_hits_in(source, range, hits);
    size_t kept = 0;
    size_t next = hits->count ? first_site_from(sites, file->path, hits->items->offset) : 0;
    VECTOR_FOREACH (struct hit, hit, hits) {
        if (next < sites->count && is_site_of(sites->items[next], file->path, hit)) {
            hit->is_unsure = sites->items[next++]->is_unsure;
            hits->items[kept++] = *hit;
        }
    }
    hits->count = kept;
    return kept ? FILE_SHOWN : FILE_LEFT_OUT;
}

static json_t *uses_json(const struct call_graph *graph, const struct call_node *node)
{
    json_t *names = json_array();
    for (size_t i = 0; i < node->use_count; i++)
        json_array_append_new(names, text_json(slice_of(graph->uses.items[node->first_use + i])));
    return names;
}

static void set_edge(json_t *object, const char *path, const struct hit *hit, void *data)
{
    const struct listed_sites *listed = data;
    const struct call_graph *graph = listed->graph;
    size_t place = first_site_from(&listed->sites, path, hit->offset);
    while (!is_site_of(listed->sites.items[place], path, hit))
        place++;
    const struct call_site *site = listed->sites.items[place];
    const struct call_node *from = &graph->nodes.items[site->from];
    const struct call_node *found = &graph->nodes.items[site->found];
    json_object_set_new(object, "depth", json_integer(from->depth + 1));
    json_object_set_new(object, "from", text_json(slice_of(from->name)));
    json_object_set_new(object, "found",
                        *found->name ? text_json(slice_of(found->name)) : json_null());
    if (site->one_of)
        json_object_set_new(object, "one_of", json_integer(site->one_of));
    if (found->state == CALL_UNUSED || found->state == CALL_CUT)
        json_object_set_new(object, found->state == CALL_CUT ? "cut" : "unused", json_true());
    if (found->use_count)
        json_object_set_new(object, "uses", uses_json(graph, found));
    if (site->from == 0 && from->use_count)
        json_object_set_new(object, "from_uses", uses_json(graph, from));
}

enum exit_status call_listing_sites(struct session *session, const struct call_graph *graph,
                                    bool as_json, GError **error)
{
    struct listed_sites listed = {.graph = graph};
    site_list *sites = &listed.sites;
    list_sites(graph, sites);
    g_autoptr(file_vector) files = file_vector_new();
    for (size_t i = 0; i < sites->count; i++)
        if (i == 0 || sites->items[i]->file != sites->items[i - 1]->file)
            *vector_push(files) = *sites->items[i]->file;
    struct line_listing listing = {.as_json = as_json,
                                   .is_by_occurrence = true,
                                   .choose = choose_sites,
                                   .amend_json = set_edge,
                                   .data = &listed};
    enum exit_status status = listing_print_lines(session, files, &listing, error);
    vector_release(sites);
    return status;
}

static const char *label_of(const struct call_node *node)
{
    return *node->name ? node->name : OUTSIDE_FUNCTIONS;
}

struct tree_printer {
    struct output *output;
    const struct call_graph *graph;
    const struct measured_call *calls; /* by site */
    struct viewpoint viewpoint;
    bool *is_opened, *has_shown_uses; /* by node */
};

static void append_uses(struct tree_printer *printer, const struct call_node *node, unsigned depth)
{
    struct output *output = printer->output;
    for (size_t i = 0; i < node->use_count; i++) {
        if (i == 0)
            g_string_append_printf(output->text, "%*s", 2 * (int)(depth + 1), "");
        output_append(output, STYLE_NOTE, slice_of(i ? ", " : "uses "));
        output_append(output, STYLE_NOTE,
                      slice_of(printer->graph->uses.items[node->first_use + i]));
    }
    g_string_append(output->text, node->use_count ? "\n" : "");
}

static void append_notes(struct tree_printer *printer, const struct call_site *site, bool opens)
{
    const struct call_graph *graph = printer->graph;
    const struct call_node *found = &graph->nodes.items[site->found];
    struct edge_share share = printer->calls[site - graph->sites.items].share;
    g_autoptr(GString) notes = g_string_new(found->is_macro ? "  [macro]" : "");
    g_string_append(notes, site->is_override ? "  [virtual]" : "");
    if (site->one_of)
        g_string_append_printf(notes, "  [1 of %u]", site->one_of);
    else if (site->is_unsure)
        g_string_append(notes, "  [unsure]");
    if (share.cost)
        g_string_append_printf(notes, "  [%s of its cost]",
                               percentage_of(share.cost, share.callee_total).text);
    if (call_remark(graph, site, opens))
        g_string_append_printf(notes, "  [%s]", call_remark(graph, site, opens));
    if (notes->len)
        output_append(printer->output, STYLE_NOTE, slice_of(notes->str));
}

static void append_branches(struct tree_printer *printer, const struct call_node *node)
{
    struct output *output = printer->output;
    g_autoptr(GString) place = g_string_new(NULL);
    for (size_t i = 0; i < node->site_count; i++) {
        const struct call_site *site = &printer->graph->sites.items[node->first_site + i];
        const struct call_node *found = &printer->graph->nodes.items[site->found];
        bool opens = call_opens(printer->graph, site, printer->is_opened);
        g_string_append_printf(output->text, "%*s", 2 * (int)(node->depth + 1), "");
        output_append(output, STYLE_PLAIN, slice_of(label_of(found)));
        viewpoint_path(&printer->viewpoint, site->file->path, place);
        g_string_append_printf(g_string_prepend(place, "  "), ":%u", site->line);
        output_append(output, STYLE_PATH, slice_of(place->str));
        append_notes(printer, site, opens);
        g_string_append_c(output->text, '\n');
        if (!printer->has_shown_uses[site->found])
            append_uses(printer, found, node->depth + 1);
        printer->has_shown_uses[site->found] = true;
        if (opens)
            append_branches(printer, found);
    }
}

void call_listing_tree(struct session *session, const struct call_graph *graph,
                       const measured_call_vector *calls)
{
    g_autofree bool *is_opened = g_new0(bool, graph->nodes.count);
    g_autofree bool *has_shown_uses = g_new0(bool, graph->nodes.count);
    has_shown_uses[0] = true;
    struct tree_printer printer = {&session->output, graph,
                                   calls->items,     viewpoint_of(session->snapshot),
                                   is_opened,        has_shown_uses};
    output_append(&session->output, STYLE_MATCH, slice_of(graph->nodes.items->name));
    g_string_append_c(session->output.text, '\n');
    append_uses(&printer, graph->nodes.items, 0);
    append_branches(&printer, graph->nodes.items);
    viewpoint_clear(&printer.viewpoint);
}

void call_listing_dot(struct session *session, const struct call_graph *graph,
                      const measured_call_vector *calls, enum call_direction direction)
{
    GString *text = session->output.text;
    g_string_append(text, "digraph calls {\n  rankdir=LR;\n  node [shape=box];\n");
    for (size_t i = 0; i < graph->nodes.count; i++) {
        g_autoptr(GString) label = g_string_new(label_of(&graph->nodes.items[i]));
        g_string_replace(label, "\\", "\\\\", 0);
        g_string_replace(label, "\"", "\\\"", 0);
        g_string_replace(label, "&", "&amp;", 0);
        g_string_append_printf(text, "  n%zu [label=\"", i);
        output_append(&session->output, STYLE_PLAIN, slice_of(label->str));
        g_string_append(text, i ? "\"];\n" : "\", style=bold];\n");
    }
    g_autoptr(GHashTable) edges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < calls->count; i++) {
        const struct call_site *site = calls->items[i].site;
        struct edge_share share = calls->items[i].share;
        g_autofree char *label =
            share.cost ? g_strdup_printf(" [label=\"%s\"]",
                                         percentage_of(share.cost, share.callee_total).text)
                       : NULL;
        char *edge = g_strdup_printf("  n%zu -> n%zu%s%s;\n",
                                     direction == CALLERS ? site->found : site->from,
                                     direction == CALLERS ? site->from : site->found,
                                     site->is_override ? " [style=dashed]"
                                     : site->one_of    ? " [style=dotted]"
                                                       : "",
                                     label ? label : "");
        if (g_hash_table_add(edges, edge))
            g_string_append(text, edge);
    }
    g_string_append(text, "}\n");
}
