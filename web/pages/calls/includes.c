/* What a file includes, and what includes it. Further levels are opened on demand. */
#include "query/files/include_tree.h"
#include "util/path.h"
#include "web/html/assumed.h"
#include "web/html/calls/call_rows.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { ROWS_MAX = 5000 };

static const char *route_of(bool is_of_includers)
{
    return is_of_includers ? "/includers/" : "/includes/";
}

static void write_step(GString *out, const struct request *request, const struct include_step *step,
                       bool is_of_includers)
{
    const char *path = include_step_file(step, is_of_includers)->path;
    html_markup(out, "<li><div>");
    if (is_of_includers) {
        call_write_place(out, request, path, step->line);
    } else if (path) {
        html_markup(out, "<a href=\"");
        url_path(out, request, "/xref/", slice_of(path));
        link_finish(out, request, slice_of(path), "");
    } else {
        html_text(out, slice_of(step->inclusion.include.name));
        html_markup(out, " <i>outside the tree</i>");
    }
    html_markup(out, step->inclusion.is_unsure
                         ? " <i class=\"doubt\" title=\"Several files have this name\">unsure</i>"
                         : "");
    if (*step->condition) {
        html_markup(out, " <i class=\"via\">#if ");
        html_text(out, slice_of(step->condition));
        html_markup(out, "</i>");
    }
    html_markup(out, "</div>");
    if (path && !(is_of_includers && path_is_translation_unit(path))) {
        html_markup(out, "<details data-url=\"");
        url_path(out, request, route_of(is_of_includers), slice_of(path));
        html_markup(out, "?branch=true");
        url_close(out, request, "\"><summary aria-label=\"Branch\"></summary><p><a href=\"");
        url_path(out, request, route_of(is_of_includers), slice_of(path));
        url_close(out, request, "\">Go on from here</a></p></details>");
    }
    html_markup(out, "</li>\n");
}

static void write_list(GString *out, const struct request *request, const struct include_tree *tree,
                       bool is_of_includers)
{
    if (!tree->steps.count) {
        html_markup(out, is_of_includers ? "<p class=\"hint\">No file includes it.</p>"
                                         : "<p class=\"hint\">It includes no file.</p>");
        return;
    }
    html_markup(out, "<ul>\n");
    for (size_t i = 0; i < MIN(tree->steps.count, ROWS_MAX); i++)
        write_step(out, request, &tree->steps.items[i], is_of_includers);
    if (tree->steps.count > ROWS_MAX)
        g_string_append_printf(out, "<li class=\"hint\">and %zu more</li>\n",
                               tree->steps.count - ROWS_MAX);
    html_markup(out, "</ul>");
}

static void write_page(GString *out, const struct request *request, const struct include_tree *tree,
                       bool is_of_includers)
{
    g_autofree char *title = g_strconcat(is_of_includers ? "Includers of " : "Includes of ",
                                         path_name(request->path), NULL);
    layout_begin(out, request, "includes", title);
    layout_path_bar_begin(out, request);
    html_markup(out, "<span>");
    layout_quantity(out, tree->steps.count, is_of_includers ? "includer" : "include",
                    is_of_includers ? "includers" : "includes");
    html_markup(out, "</span>");
    layout_path_link(out, request, route_of(!is_of_includers),
                     is_of_includers ? "Includes" : "Includers");
    layout_path_link(out, request, "/xref/", "Code");
    layout_path_bar_end(out);
    assumed_write_left_out(out, request, tree->left_out, true, false);
    html_markup(out, "<div id=\"calls\">");
    write_list(out, request, tree, is_of_includers);
    html_markup(out, "</div>\n");
    layout_end(out);
}

static bool answer(const struct request *request, struct reply *reply, bool is_of_includers,
                   GError **error)
{
    if (!request_load_file(request, error))
        return false;
    struct include_tree tree;
    struct include_request asked = {source_file(request->source), is_of_includers, 1,
                                    .assumed = (const char *const *)request->assumed};
    bool ok = query_include_tree(request->snapshot, &asked, &tree, error);
    if (ok)
        (request_is_true(request, "branch") ? write_list : write_page)(reply->body, request, &tree,
                                                                       is_of_includers);
    include_tree_release(&tree);
    return ok;
}

bool page_includes(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, false, error);
}

bool page_includers(const struct request *request, struct reply *reply, GError **error)
{
    return answer(request, reply, true, error);
}
