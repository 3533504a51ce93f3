#include "web/html/calls/symbol_calls.h"

#include "query/calls/measured_calls.h"
#include "query/files/include_tree.h"
#include "snapshot/files.h"
#include "util/path.h"
#include "web/html/calls/call_rows.h"
#include "web/html/folded_list.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* With more files to read than FILES_MAX, a row only links to a page of its own. */
enum { ROWS_SHOWN = 5, ROWS_MAX = 500, FILES_MAX = 600 };

static int compare_certainty(const void *a, const void *b)
{
    return ((const struct measured_call *)a)->site->is_unsure -
           ((const struct measured_call *)b)->site->is_unsure;
}

static int compare_heat(const void *a, const void *b)
{
    return heat_rank_compare(&((const struct measured_call *)a)->rank,
                             &((const struct measured_call *)b)->rank);
}

static void write_call(GString *out, const struct request *request, const struct call_node *node,
                       const struct measured_call *call)
{
    const struct call_site *site = call->site;
    call_write_name(out, request, node);
    html_markup(out, " <span class=\"call\">at ");
    call_write_site(out, request, site, node);
    html_markup(out, "</span>");
    if (call->covered == COVERED_NO)
        html_markup(out, " <span class=\"measure no\">never run</span>");
    measured_share(out, call->share);
}

static void write_link(GString *out, const struct request *request, const struct entity_link *link,
                       const char *route, const char *label)
{
    html_markup(out, "<a href=\"");
    call_url(out, request, route,
             &(struct call_node){(char *)link->name, link->id, .at = link->at});
    link_finish(out, request, slice_of(label), "");
}

static bool write_calls(GString *out, const struct symbol_subject *subject,
                        enum call_direction direction, GError **error)
{
    const struct request *request = subject->request;
    unsigned covered = subject->filter.covered;
    struct call_graph graph;
    g_autoptr(measured_call_vector) calls =
        query_calls(request->snapshot,
                    &(struct call_request){subject->asked, direction, .depth = 1}, &graph, error)
            ? calls_measure(request->snapshot, &graph, error)
            : NULL;
    if (calls)
        VECTOR_KEEP(struct measured_call, call, calls, !covered || (BIT(call->covered) & covered));
    if (calls && (calls->count || graph.escapes.count)) {
        vector_sort(calls, measured_sorts_hot(request) ? compare_heat : compare_certainty);
        html_markup(out, "<dt>");
        write_link(out, request, &subject->link,
                   direction == CALLERS ? "/callers?name=" : "/callees?name=",
                   direction == CALLERS ? "Callers" : "Callees");
        html_markup(out, "</dt><dd>");
        for (struct folded_list list = folded_list(out, calls->count, ROWS_SHOWN, ROWS_MAX);
             folded_list_next(&list);) {
            const struct measured_call *call = &calls->items[list.index];
            write_call(out, request, &graph.nodes.items[call->site->found], call);
        }
        html_markup(out, graph.escapes.count ? "<ul>" : "");
        call_write_escapes(out, request, &graph, graph.nodes.items);
        html_markup(out, graph.escapes.count ? "</ul></dd>\n" : "</dd>\n");
    }
    call_graph_release(&graph);
    return calls != NULL;
}

bool symbol_write_calls(GString *out, const struct symbol_subject *subject, bool lists_callers,
                        GError **error)
{
    if (!lists_callers) {
        html_markup(out, "<dt>Callers</dt><dd>");
        write_link(out, subject->request, &subject->link, "/callers?name=", "As a tree");
        html_markup(out, "</dd>\n");
    }
    return (!lists_callers || write_calls(out, subject, CALLERS, error)) &&
           write_calls(out, subject, CALLEES, error);
}

void implementations_write(GString *out, const struct request *request,
                           const struct implementations *found, size_t shown, size_t written_max)
{
    for (struct folded_list list = folded_list(out, found->list.count, shown, written_max);
         folded_list_next(&list);) {
        const struct implementation *each = &found->list.items[list.index];
        const struct symbol *symbol = &each->symbol;
        call_write_name(out, request,
                        &(struct call_node){(char *)symbol->qualified_name,
                                            .at = {symbol->path, .offset = symbol->offset}});
        html_markup(out, " <span>");
        html_text(out, slice_of(each->note          ? each->note
                                : each->store_count ? "stored"
                                                    : symbol->path));
        if (each->store_count) {
            const struct address_step *store = &found->stores.items[each->first_store];
            html_markup(out, " at ");
            call_write_place(out, request, store->file.path, store->line);
        }
        html_markup(out, each->is_unsure ? ", unsure</span>" : "</span>");
    }
}

bool symbol_write_implementations(GString *out, const struct symbol_subject *subject,
                                  GError **error)
{
    const struct request *request = subject->request;
    const struct entity_info *info = subject->filter.symbol;
    struct implementations found;
    bool ok = query_implementations(request->snapshot, &subject->asked, FILES_MAX, &found, error);
    /* The page has the nearest overrides and heirs already. */
    size_t listed =
        info->relatives[RELATION_OVERRIDDEN_BY].count + info->relatives[RELATION_DERIVED].count;
    if (ok && (found.list.count > listed || found.is_cut)) {
        html_markup(out, "<dt>Implementations</dt><dd>");
        implementations_write(out, request, &found, ROWS_SHOWN, ROWS_MAX);
        if (found.is_cut)
            write_link(out, request, &subject->link, "/implementations?name=",
                       found.list.count ? "Search for more" : "Find them");
        html_markup(out, "</dd>\n");
    }
    implementations_release(&found);
    return ok;
}

static bool list_includers(GString *out, const struct request *request,
                           const struct indexed_file *header, GError **error)
{
    struct include_tree tree;
    bool ok =
        query_include_tree(request->snapshot,
                           &(struct include_request){
                               header, true, 1, .assumed = (const char *const *)request->assumed},
                           &tree, error);
    for (struct folded_list list = folded_list(out, tree.steps.count, ROWS_SHOWN, ROWS_MAX);
         folded_list_next(&list);)
        call_write_place(out, request, tree.steps.items[list.index].includer.path,
                         tree.steps.items[list.index].line);
    include_tree_release(&tree);
    return ok;
}

bool symbol_write_includers(GString *out, const struct symbol_subject *subject, GError **error)
{
    const struct request *request = subject->request;
    const struct entity_info *info = subject->filter.symbol;
    const char *path = NULL;
    /* A struct is declared in many headers, and defined in the one that matters. */
    VECTOR_FOREACH (const struct entity_place, place, &info->places)
        if (path_is_header(place->path) &&
            (place->role == ROLE_DEF || (!path && info->kind == KIND_FUNCTION)))
            path = place->path;
    if (!path || (BIT(info->kind) & LOCAL_KINDS))
        return true;
    g_autoptr(file_vector) header = snapshot_file(request->snapshot, path, error);
    g_autoptr(file_vector) few =
        header ? possible_includers(request->snapshot, path, FILES_MAX, error) : NULL;
    if (!few)
        return false;
    html_markup(out, "<dt>Includers</dt><dd><a href=\"");
    url_path(out, request, "/includers/", slice_of(path));
    url_close(out, request, "\">Of ");
    html_text(out, slice_of(path));
    html_markup(out, "</a>");
    bool ok = !few->count || !header->count || list_includers(out, request, header->items, error);
    html_markup(out, "</dd>\n");
    return ok;
}
