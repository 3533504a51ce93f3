#include "web/html/history/change_table.h"

#include "measure/imports.h"
#include "web/html/entity_links.h"
#include "web/html/history/file_diffs.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { ROWS_MAX = 500, LINE_RUNS_SHOWN = 6 };

struct change_row {
    GString *out;
    const struct request *request;
    GHashTable *anchors;
    const struct definition_change *change;
    struct change_facts facts;
};

/* NULL if no diff on the page has a changed line of `definition` between those two. */
static char *find_anchor(const struct change_row *row, enum side side, uint32_t first,
                         uint32_t last)
{
    guint file = (side == SIDE_OLD ? row->change->old : row->change->new)->file;
    for (uint32_t line = first; line <= last; line++) {
        g_autofree char *anchor = file_diffs_anchor(file, side, line);
        if (g_hash_table_contains(row->anchors, anchor))
            return g_steal_pointer(&anchor);
    }
    return NULL;
}

static void write_anchored(GString *out, const char *anchor, const char *text)
{
    if (anchor)
        g_string_append_printf(out, "<a href=\"#%s\">", anchor);
    html_text(out, slice_of(text));
    html_markup(out, anchor ? "</a>" : "");
}

static void write_place(const struct change_row *row, const char *path)
{
    const struct hashed_definition *old = row->change->old, *new = row->change->new;
    g_autofree char *anchor =
        new ? find_anchor(row, SIDE_NEW, new->first_line, new->last_line) : NULL;
    if (!anchor && old)
        anchor = find_anchor(row, SIDE_OLD, old->first_line, old->last_line);
    g_autofree char *text = g_strdup_printf("%s:%u", path, change_subject(row->change)->line);
    write_anchored(row->out, anchor, text);
}

/* Up to the link's text. */
static void open_symbol_link(const struct change_row *row, const char *route)
{
    const struct hashed_definition *subject = change_subject(row->change);
    html_markup(row->out, "<a href=\"");
    url_route(row->out, row->request, route);
    html_url_argument(row->out,
                      slice_of(row->facts.place.path ? subject->name : subject->qualified_name));
    entity_url_place(row->out, row->facts.place);
    url_close(row->out, row->request, "\">");
}

static void write_name(const struct change_row *row)
{
    GString *out = row->out;
    const struct hashed_definition *subject = change_subject(row->change);
    html_markup(out, "<code>");
    if (row->facts.place.path)
        open_symbol_link(row, "/entity?name=");
    html_text(out, slice_of(subject->qualified_name));
    html_markup(out, row->facts.place.path ? "</a></code>" : "</code>");
    if (kind_name(subject->kind))
        g_string_append_printf(out, " <i>%s</i>", kind_name(subject->kind));
    if (row->change->is_signature_changed)
        html_markup(out, " <b class=\"signature\">signature changed</b>");
}

static void write_callers(const struct change_row *row)
{
    if (!row->facts.callers) {
        const struct hashed_definition *new = row->change->new;
        html_markup(row->out, new &&new->kind == KIND_FUNCTION ? "No callers" : "");
        return;
    }
    open_symbol_link(row, "/callers?name=");
    layout_quantity(row->out, row->facts.callers, "caller", "callers");
    html_markup(row->out, row->change->new ? "</a>" : " left</a>");
}

static void write_unrun_lines(const struct change_row *row)
{
    const u32_vector *lines = &row->facts.unrun_lines;
    if (!lines->count) {
        bool is_function = row->change->new && row->change->new->kind == KIND_FUNCTION;
        html_markup(row->out, !is_function              ? ""
                              : row->facts.has_coverage ? "All ran"
                                                        : "Not measured");
        return;
    }
    html_markup(row->out, "<span class=\"unrun\">Never ran:</span> ");
    size_t first = 0;
    for (int runs = 0; first < lines->count && runs < LINE_RUNS_SHOWN; runs++) {
        size_t end = line_run_end(lines, first);
        uint32_t from = lines->items[first], to = lines->items[end - 1];
        g_autofree char *anchor = find_anchor(row, SIDE_NEW, from, to);
        g_autofree char *text =
            from == to ? g_strdup_printf("%u", from) : g_strdup_printf("%u–%u", from, to);
        html_markup(row->out, runs ? ", " : "");
        write_anchored(row->out, anchor, text);
        first = end;
    }
    html_markup(row->out, first < lines->count ? ", …" : "");
}

static void write_row(const struct change_row *row, const char *path, bool has_coverage)
{
    GString *out = row->out;
    const char *change = change_kind_name(row->change->kind);
    g_string_append_printf(
        out, "<tr><td class=\"change\"><span class=\"%s\">%s</span></td><td class=\"what\">",
        change, change);
    write_name(row);
    html_markup(out, "</td><td class=\"where\">");
    write_place(row, path);
    html_markup(out, "</td><td class=\"callers\">");
    write_callers(row);
    if (has_coverage) {
        html_markup(out, "</td><td class=\"lines\">");
        write_unrun_lines(row);
    }
    html_markup(out, "</td></tr>\n");
}

bool change_table_write(GString *out, const struct request *request, struct change_list *list,
                        GHashTable *anchors, int64_t deadline, GError **error)
{
    const struct import *coverage;
    if (!measure_import(request->snapshot, IMPORT_COVERAGE, &coverage, error))
        return false;
    g_string_append_printf(out,
                           "<table id=\"changed-definitions\" "
                           "class=\"changes\">\n<thead><tr><th>Change</th><th>Definition</th>"
                           "<th>Place</th><th>Callers today</th>%s</tr></thead>\n<tbody>\n",
                           coverage ? "<th>Changed lines</th>" : "");
    size_t shown = 0;
    for (; shown < MIN(list->changes.count, ROWS_MAX) && g_get_monotonic_time() < deadline;
         shown++) {
        struct change_row row = {out, request, anchors, .change = &list->changes.items[shown]};
        bool ok = change_facts_read(list, row.change, &row.facts, error);
        if (ok)
            write_row(&row, change_path(list, row.change), coverage != NULL);
        vector_release(&row.facts.unrun_lines);
        if (!ok)
            return false;
    }
    html_markup(out, "</tbody>\n</table>\n");
    if (shown < list->changes.count) {
        html_markup(out, "<p class=\"note\">");
        layout_quantity(out, list->changes.count - shown, "more is", "more are");
        html_markup(out, " left out. <code>sextant changes</code> lists them all.</p>\n");
    }
    return true;
}
