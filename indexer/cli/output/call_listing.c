#include "cli/output/call_listing.h"

#include "cli/output/listing.h"
#include "cli/output/paths.h"
#include "measure/imports.h"
#include "query/symbols/occurrence_json.h"
#include "util/vector.h"

/* By path and offset. Each stands once, at its least depth; or once for each of its targets. */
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
        if (kept == 0 || compare_places(sites->items[kept - 1], sites->items[i]) != 0 ||
            (sites->items[i]->targets && sites->items[i]->from == sites->items[kept - 1]->from))
            sites->items[kept++] = sites->items[i];
    sites->count = kept;
}

struct listed_sites {
    const struct call_graph *graph;
    site_list sites;
    GPtrArray *notes; /* for each of them */
};

/* The index of the first site that is not before a file. */
static size_t first_site_from(const site_list *sites, const char *path)
{
    size_t first = 0;
    for (size_t high = sites->count; first < high;) {
        size_t middle = first + (high - first) / 2;
        if (strcmp(sites->items[middle]->file->path, path) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    return first;
}

static enum file_verdict choose_sites(struct source *source, const struct indexed_file *file,
                                      struct hit_range *range, hit_vector *hits, void *data,
                                      GError **error G_GNUC_UNUSED)
{
    const struct listed_sites *listed = data;
    const site_list *sites = &listed->sites;
    g_autoptr(hit_vector) all = hit_vector_new();
    source_hits_in(source, range, all);
    for (size_t i = first_site_from(sites, file->path);
         i < sites->count && file_compare(sites->items[i]->file, file) == 0; i++) {
        if (!hit_range_holds(range, sites->items[i]->offset))
            continue;
        struct hit hit = call_site_hit(sites->items[i], all);
        hit.note = listed->notes->pdata[i];
        hit.row = sites->items[i];
        *vector_push(hits) = hit;
    }
    return hits->count ? FILE_SHOWN : FILE_LEFT_OUT;
}

static json_t *uses_json(const struct call_graph *graph, const struct call_node *node)
{
    json_t *names = json_array();
    for (size_t i = 0; i < node->use_count; i++)
        json_array_append_new(names, text_json(slice_of(graph->uses.items[node->first_use + i])));
    return names;
}

static void set_call(json_t *object, const struct call_site *site, const struct call_node *from,
                     const struct call_node *found, unsigned depth)
{
    json_object_set_new(
        object, "resolved",
        json_boolean(!site->is_unsure &&
                     (*site->name == '~' || json_is_true(json_object_get(object, "resolved")))));
    json_object_set_new(object, "depth", json_integer(depth));
    json_object_set_new(object, "from", string_json(from->name));
    json_object_set_new(object, "found", *found->name ? string_json(found->name) : json_null());
    json_object_set_new(object, "via", string_json(site->via));
}

json_t *call_listing_json(struct source *source, const struct call_site *site,
                          const struct call_node *caller, const struct call_node *callee,
                          unsigned depth)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    source_hits_of(source, slice_of(site->name), hits);
    struct hit call = call_site_hit(site, hits);
    json_t *object = occurrence_json(source, site->file->path, &call);
    set_call(object, site, caller, callee, depth);
    return object;
}

static void set_edge(json_t *object, const struct hit *hit, void *data)
{
    const struct call_graph *graph = ((const struct listed_sites *)data)->graph;
    const struct call_site *site = hit->row;
    const struct call_node *from = &graph->nodes.items[site->from];
    const struct call_node *found = &graph->nodes.items[site->found];
    set_call(object, site, from, found, from->depth + 1);
    if (site->targets || site->is_folded)
        json_object_set_new(object, "targets", json_integer(site->targets));
    if (site->one_of)
        json_object_set_new(object, "one_of", json_integer(site->one_of));
    if (found->state == CALL_UNUSED)
        json_object_set_new(object, "unused", json_true());
    if (found->state == CALL_CUT || found->has_unread_pointers || site->has_more)
        json_object_set_new(object, "cut", json_true());
    if (found->use_count)
        json_object_set_new(object, "uses", uses_json(graph, found));
    if (site->from == 0 && from->use_count)
        json_object_set_new(object, "from_uses", uses_json(graph, from));
}

enum exit_status call_listing_sites(struct session *session, const struct call_graph *graph,
                                    bool as_json, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    struct listed_sites listed = {.graph = graph, .notes = notes};
    site_list *sites = &listed.sites;
    list_sites(graph, sites);
    for (size_t i = 0; i < sites->count; i++)
        g_ptr_array_add(notes, call_via_text(sites->items[i]));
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

void call_listing_append_site(struct output *output, const struct viewpoint *viewpoint,
                              const struct call_node *node, const struct call_site *site)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *via = call_via_text(site);
    output_append(output, STYLE_PLAIN, slice_of(call_node_label(node)));
    viewpoint_path(viewpoint, site->file->path, text);
    g_string_append_printf(g_string_prepend(text, "  "), ":%u", site->line);
    output_append(output, STYLE_PATH, slice_of_string(text));
    g_string_printf(text, "%s%s", node->is_macro ? "  [macro]" : "",
                    site->is_override ? "  [virtual]" : "");
    if (via)
        g_string_append_printf(text, "  [%s]", via);
    if (site->one_of)
        g_string_append_printf(text, "  [1 of %u]", site->one_of);
    else if (site->is_unsure)
        g_string_append(text, "  [unsure]");
    if (text->len)
        output_append(output, STYLE_NOTE, slice_of_string(text));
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
    struct edge_share share = printer->calls[site - graph->sites.items].share;
    g_autoptr(GString) notes = g_string_new(NULL);
    if (share.cost)
        g_string_append_printf(notes, "  [%s of its cost]",
                               percentage_of(share.cost, share.callee_total).text);
    if (call_remark(graph, site, opens))
        g_string_append_printf(notes, "  [%s]", call_remark(graph, site, opens));
    if (notes->len)
        output_append(printer->output, STYLE_NOTE, slice_of(notes->str));
}

static void append_escapes(struct tree_printer *printer, const struct call_node *node)
{
    struct output *output = printer->output;
    for (size_t i = 0; i < node->escape_count; i++) {
        const struct address_step *escape = &printer->graph->escapes.items[node->first_escape + i];
        g_autofree char *text =
            i < CALLS_ESCAPES_SHOWN
                ? call_listing_escape(&printer->viewpoint, escape)
                : g_strdup_printf("and %zu more such places", node->escape_count - i);
        g_string_append_printf(output->text, "%*s", 2 * (int)(node->depth + 1), "");
        output_append(output, STYLE_NOTE, slice_of(text));
        g_string_append_c(output->text, '\n');
        if (i == CALLS_ESCAPES_SHOWN)
            return;
    }
}

static void append_branches(struct tree_printer *printer, const struct call_node *node)
{
    struct output *output = printer->output;
    for (size_t i = 0; i < node->site_count; i++) {
        const struct call_site *site = &printer->graph->sites.items[node->first_site + i];
        const struct call_node *found = &printer->graph->nodes.items[site->found];
        bool opens = call_opens(printer->graph, site, printer->is_opened);
        g_string_append_printf(output->text, "%*s", 2 * (int)(node->depth + 1), "");
        call_listing_append_site(output, &printer->viewpoint, found, site);
        append_notes(printer, site, opens);
        g_string_append_c(output->text, '\n');
        if (!printer->has_shown_uses[site->found])
            append_uses(printer, found, node->depth + 1);
        printer->has_shown_uses[site->found] = true;
        if (opens)
            append_branches(printer, found);
    }
    append_escapes(printer, node);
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

char *call_listing_escape(const struct viewpoint *viewpoint, const struct address_step *escape)
{
    g_autofree char *text = call_escape_text(escape);
    g_autoptr(GString) path = g_string_new(NULL);
    viewpoint_path(viewpoint, escape->file.path, path);
    return g_strdup_printf("%s at %s:%u", text, path->str, escape->line);
}
