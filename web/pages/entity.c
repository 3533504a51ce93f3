/* One symbol: where it is declared, its relatives, layout and calls, and its occurrences. */
#include "facts/typed_name.h"
#include "query/calls/measured_calls.h"
#include "query/symbols/entities.h"
#include "query/symbols/lookup_order.h"
#include "web/html/assumed.h"
#include "web/html/entity_links.h"
#include "web/html/excerpt.h"
#include "web/html/layout.h"
#include "web/html/measured.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

enum { FILES_PER_PAGE = 50, LINES_PER_FILE = 200, CALLS_MAX = 100, CHOICES_MAX = 100 };
enum { PLACES_MAX = 20, RELATIVES_MAX = 500 };

static void write_place(GString *out, const struct request *request, const char *path,
                        uint32_t line)
{
    html_markup(out, "<a href=\"");
    url_line(out, request, path, line);
    html_markup(out, "\">");
    html_text(out, slice_of(path));
    g_string_append_printf(out, ":%u</a>", line);
}

static void write_entity_link(GString *out, const struct request *request, struct entity_link link)
{
    html_markup(out, "<a href=\"");
    entity_url_filtered(out, request, &link, 0);
    link_finish(out, request, slice_of(link.name), "");
}

/* To this very page. */
static struct entity_link own_link(const struct request *request,
                                   const struct lookup_request *asked)
{
    return (struct entity_link){request_argument(request, "name"), asked->entity, asked->at};
}

static void write_text_row(GString *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(out, "<dt>%s</dt><dd><code>", label);
    html_text(out, slice_of(text));
    html_markup(out, "</code></dd>\n");
}

static void write_layout(GString *out, const struct entity_info *info)
{
    g_string_append_printf(out,
                           "<dt>Layout</dt><dd>%" G_GUINT64_FORMAT " bytes, aligned to "
                           "%" G_GUINT64_FORMAT "<table class=\"layout\"><tr><th>Offset</th>"
                           "<th>Size</th><th>Field</th></tr>\n",
                           info->size, info->alignment);
    VECTOR_FOREACH (const struct layout_part, part, &info->layout) {
        g_autofree char *start = layout_amount(part->start);
        g_autofree char *length = layout_amount(part->length);
        g_string_append_printf(out, "<tr%s><td>%s</td><td>%s</td><td>",
                               part->is_field ? "" : " class=\"gap\"", start, length);
        html_text(out, slice_of(part->text));
        html_markup(out, "</td></tr>\n");
    }
    html_markup(out, "</table></dd>\n");
}

static void write_places(GString *out, const struct request *request,
                         const struct entity_info *info, enum role role)
{
    size_t count = 0;
    VECTOR_FOREACH (const struct entity_place, place, &info->places) {
        if (place->role != role || count++ >= PLACES_MAX)
            continue;
        if (count == 1)
            html_markup(out, role == ROLE_DEF ? "<dt>Definition</dt>" : "<dt>Declaration</dt>");
        html_markup(out, "<dd>");
        write_place(out, request, place->path, place->line);
        html_markup(out, " <code>");
        html_text(out, slice_of(place->text));
        html_markup(out, "</code></dd>\n");
    }
    if (count > PLACES_MAX)
        g_string_append_printf(out, "<dd>and %zu more</dd>\n", count - PLACES_MAX);
}

/* A member is shown without its owner, which is the page's title. */
static void write_relatives(GString *out, const struct request *request,
                            const struct entity_info *info, enum relation relation)
{
    static const char *const labels[] = {"Bases", "Derived", "Overrides", "Overridden by",
                                         "Members"};
    size_t count = info->relatives[relation].count;
    if (count == 0)
        return;
    g_string_append_printf(out, "<dt>%s</dt><dd class=\"relatives\">", labels[relation]);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < MIN(count, RELATIVES_MAX); i++) {
        const struct relative *relative = &info->relatives[relation].items[i];
        if (!relative->id && !g_hash_table_add(shown, relative->name))
            continue; /* overloads share a page */
        struct typed_name typed = typed_name_parse(relative->name);
        html_markup(out, i ? ", <a href=\"" : "<a href=\"");
        entity_url_filtered(out, request, &(struct entity_link){relative->name, .id = relative->id},
                            0);
        link_finish(out, request,
                    slice_of(relation == RELATION_MEMBER ? typed.name : relative->name), "");
        typed_name_release(&typed);
    }
    if (count > RELATIVES_MAX)
        g_string_append_printf(out, " and %zu more", count - RELATIVES_MAX);
    html_markup(out, "</dd>\n");
}

static void write_info(GString *out, const struct request *request, const struct entity_info *info)
{
    write_text_row(out, "Signature", info->signature);
    write_text_row(out, "Comment", info->comment);
    write_places(out, request, info, ROLE_DECL);
    write_places(out, request, info, ROLE_DEF);
    for (size_t i = 0; i < info->mangled.count; i++)
        write_text_row(out, "Mangled", info->mangled.items[i]);
    for (enum relation relation = 0; relation < RELATION_COUNT; relation++)
        if (relation != RELATION_MEMBER || !info->alignment) /* a layout lists the members */
            write_relatives(out, request, info, relation);
    if (info->alignment)
        write_layout(out, info);
}

/* Its first definition, or else its first declaration; or NULL. */
static const struct entity_place *main_place(const struct entity_info *info)
{
    VECTOR_FOREACH (const struct entity_place, place, &info->places)
        if (place->role == ROLE_DEF)
            return place;
    return info->places.count ? info->places.items : NULL;
}

/* Where the name or the place stands for several symbols. */
static void write_choices(GString *out, const struct request *request,
                          const entity_info_vector *infos)
{
    for (size_t i = 0; i < MIN(infos->count, CHOICES_MAX); i++) {
        const struct entity_info *info = &infos->items[i];
        const struct entity_place *place = main_place(info);
        if (!place)
            continue;
        html_markup(out, i ? "<dd>" : "<dt>One of</dt><dd>");
        write_entity_link(
            out, request,
            (struct entity_link){
                info->name, info->id, {info->id ? NULL : place->path, .offset = place->offset}});
        html_markup(out, " <span>at ");
        write_place(out, request, place->path, place->line);
        html_markup(out, "</span> <code>");
        html_text(out, slice_of(place->text));
        html_markup(out, "</code></dd>\n");
    }
    if (infos->count > CHOICES_MAX)
        g_string_append_printf(out, "<dd>and %zu more</dd>", infos->count - CHOICES_MAX);
}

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
    html_markup(out, "<dd>");
    if (*node->name)
        write_entity_link(out, request, (struct entity_link){node->name, node->entity, node->at});
    html_markup(out, " <span>at ");
    write_place(out, request, site->file->path, site->line);
    html_markup(out, site->is_override ? ", virtually" : site->is_unsure ? ", unsure" : "");
    if (site->one_of)
        g_string_append_printf(out, ", 1 of %u", site->one_of);
    html_markup(out, "</span>");
    if (call->covered == COVERED_NO)
        html_markup(out, " <span class=\"measure no\">never run</span>");
    measured_share(out, call->share);
    html_markup(out, "</dd>\n");
}

static void write_calls_label(GString *out, const struct request *request, struct entity_link link,
                              enum call_direction direction)
{
    html_markup(out, "<dt><a title=\"As a tree\" href=\"");
    url_route(out, request, direction == CALLERS ? "/callers?name=" : "/callees?name=");
    html_url_argument(out, slice_of(link.name));
    entity_url_place(out, link.at);
    url_end(out, request);
    html_markup(out, direction == CALLERS ? "\">Callers</a></dt>" : "\">Callees</a></dt>");
}

static bool write_calls(GString *out, const struct request *request,
                        const struct lookup_request *asked, unsigned covered,
                        enum call_direction direction, GError **error)
{
    struct call_graph graph;
    g_autoptr(measured_call_vector) calls =
        query_calls(request->snapshot, asked, direction, 1, &graph, error)
            ? calls_measure(request->snapshot, &graph, error)
            : NULL;
    if (calls)
        vector_sort(calls, measured_sorts_hot(request) ? compare_heat : compare_certainty);
    guint count = 0;
    for (size_t i = 0; calls && i < calls->count; i++) {
        const struct measured_call *call = &calls->items[i];
        if (covered && !(BIT(call->covered) & covered))
            continue;
        if (count == 0)
            write_calls_label(out, request, own_link(request, asked), direction);
        if (count++ < CALLS_MAX)
            write_call(out, request, &graph.nodes.items[call->site->found], call);
    }
    if (count > CALLS_MAX)
        g_string_append_printf(out, "<dd>and %u more</dd>", count - CALLS_MAX);
    call_graph_release(&graph);
    return calls != NULL;
}

/* Gives whether the file has rows of that certainty. */
static bool write_file(GString *out, const struct request *request, const char *path,
                       hit_vector *hits, bool is_unsure)
{
    VECTOR_KEEP(struct hit, hit, hits, hit->is_unsure == is_unsure);
    size_t count = hits->count;
    if (count == 0)
        return false;
    html_markup(out, "<tr><td class=\"f\"><a href=\"");
    url_path(out, request, "/xref/", slice_of(path));
    link_finish(out, request, slice_of(path), "</td><td><code class=\"con\">");
    if (count > LINES_PER_FILE)
        g_string_append_printf(out, "The first %d of %zu:", LINES_PER_FILE, count);
    hits->count = MIN(count, LINES_PER_FILE);
    excerpt_write(out, request, path, hits, 0);
    html_markup(out, "</code></td></tr>\n");
    return true;
}

/* `start` counts the files twice: first for their sure rows, and then for the others. */
static bool write_occurrences(GString *out, const struct request *request,
                              const struct lookup_request *asked, unsigned covered, GError **error)
{
    g_autoptr(Lookup) lookup = lookup_new(request->snapshot, asked, error);
    if (!lookup)
        return false;
    g_autoptr(file_vector) hottest = NULL;
    if (measured_sorts_hot(request)) {
        hottest = lookup_files_by_heat(lookup, request->snapshot, covered, error);
        if (!hottest)
            return false;
    }
    g_autoptr(GString) sure = g_string_new(NULL);
    g_autoptr(GString) unsure = g_string_new(NULL);
    g_autoptr(hit_vector) hits = hit_vector_new();

    const file_vector *files = hottest ? hottest : lookup_files(lookup);
    guint next = request_number(request, "start", 0, 0);
    g_autofree bool *is_all_sure = g_new0(bool, files->count + 1);
    bool ok = true;
    guint shown = 0;
    for (; ok && next < 2 * files->count && shown < FILES_PER_PAGE; next++) {
        size_t number = next % files->count, unsure_before = lookup_unsure(lookup);
        bool is_unsure = next >= files->count;
        if (is_all_sure[number])
            continue;
        ok = source_load(request->source, request->snapshot, &files->items[number], error);
        lookup_hits(lookup, request->source, hits);
        is_all_sure[number] = lookup_unsure(lookup) == unsure_before;
        source_keep_covered(request->source, hits, covered);
        shown += write_file(is_unsure ? unsure : sure, request, files->items[number].path, hits,
                            is_unsure);
        ok = ok && source_check(request->source, error);
    }
    assumed_write_left_out(out, request, lookup_left_out(lookup), next >= files->count,
                           lookup_is_unsettled(lookup));
    if (sure->len)
        g_string_append_printf(out, "<table id=\"precise\">\n%s</table>\n", sure->str);
    if (unsure->len)
        g_string_append_printf(out,
                               "<h2>Unsure: these may mean another symbol of this name"
                               "</h2><table id=\"unsure\">\n%s</table>\n",
                               unsure->str);
    if (shown == 0)
        html_markup(out, "<p>There is no such use.</p>\n");
    if (next < 2 * files->count) {
        struct entity_link link = own_link(request, asked);
        html_markup(out, "<p><a rel=\"next\" href=\"");
        entity_url_filtered(out, request, &link, asked->access);
        g_string_append_printf(out, "&amp;start=%u", next);
        url_close(out, request, "\">More files</a></p>\n");
    }
    return ok;
}

static bool write_page(GString *out, const struct request *request, struct lookup_request asked,
                       const entity_info_vector *infos, GError **error)
{
    const struct entity_info *info = infos->count == 1 ? infos->items : NULL;
    unsigned covered;
    if (!covered_parse(request_argument(request, "covered"), &covered, error) ||
        !measure_check_available(request->snapshot, covered, measured_sorts_hot(request), error))
        return false;
    struct entity_link link = own_link(request, &asked);
    const char *title = info && link.at.path ? info->name : link.name;
    layout_begin(out, request, "search entity", title);
    html_markup(out, "<h1>");
    html_text(out, slice_of(title));
    g_string_append_printf(out, " <span>%s</span></h1>\n",
                           info && info->kind ? kind_name(info->kind) : "");
    measured_form(out, request,
                  (const char *const[]){"name", "id", "at", "access", "import", NULL});
    html_markup(out, "<dl>\n");
    if (info)
        write_info(out, request, info);
    else if (!asked.entity && infos->count > 1)
        write_choices(out, request, infos);
    if (info && (info->kind == KIND_FUNCTION || info->kind == KIND_MACRO) &&
        (!write_calls(out, request, &asked, covered, CALLERS, error) ||
         !write_calls(out, request, &asked, covered, CALLEES, error)))
        return false;
    html_markup(out, "</dl>\n<div id=\"results\">\n");

    const char *access = request_argument(request, "access");
    asked.access = access ? access_from_name(access) : 0;
    if (access && !asked.access)
        return fail(error, ERROR_INVALID, "unknown access '%s'", access);
    entity_write_access_filter(out, request, &link, asked.access);
    size_t escapes;
    if (!lookup_count_escapes(request->snapshot, &asked, &escapes, error))
        return false;
    if (escapes) {
        html_markup(out, "<p>");
        layout_quantity(out, escapes, "more use takes", "more uses take");
        html_markup(out, " the address.</p>\n");
    }
    if (!write_occurrences(out, request, &asked, covered, error))
        return false;
    html_markup(out, "</div>\n");
    layout_end(out);
    return true;
}

bool page_entity(const struct request *request, struct reply *reply, GError **error)
{
    struct lookup_request asked = {.name = request_argument(request, "name")};
    const char *id = request_argument(request, "id");
    guint64 entity = 0;
    if (!asked.name || (id && !g_ascii_string_to_unsigned(id, 16, 1, G_MAXUINT64, &entity, NULL)))
        return fail(error, ERROR_INVALID, "this page needs a name, and takes a hexadecimal id");
    asked.entity = entity;
    if (!entity_read_place(request, asked.name, &asked.at, error))
        return false;
    asked.name = asked.at.path ? NULL : asked.name;
    asked.assumed = (const char *const *)request->assumed;
    struct lookup_request declared = asked;
    declared.roles = BIT(ROLE_DEF) | BIT(ROLE_DECL);
    declared.only_precise = entity != 0;
    declared.assumed = NULL;
    bool has_jumped = false;
    if (request_argument(request, "go") && !entity_jump(request, reply, asked, &has_jumped, error))
        return false;
    if (has_jumped)
        return true;
    g_autoptr(entity_info_vector) infos =
        query_entities(request->snapshot, &declared, ENTITIES_DESCRIBED, NULL, error);
    if (!infos)
        return false;
    /* No token outside its function can mean a local. */
    asked.only_precise = entity && infos->count == 1 &&
                         (infos->items->kind == KIND_LOCAL || infos->items->kind == KIND_ARGUMENT);
    return write_page(reply->body, request, asked, infos, error) &&
           (infos->count || entity || !asked.name ||
            entity_report_unknown_owner(request, reply, asked.name, "/entity", error));
}
