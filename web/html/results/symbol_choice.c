#include "web/html/results/symbol_choice.h"

#include "query/search/shared_name.h"
#include "query/symbols/entities.h"
#include "snapshot/narrowing.h"
#include "web/html/entity_links.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { UNFOLDED_SYMBOLS = 6 };
enum { COUNTED_FILES_MAX = 1000, LISTED_ENTITIES_MAX = 100, UNFOLDED_ENTITIES_MAX = 12 };

static int compare_counts(const void *a, const void *b)
{
    const struct entity_info *left = a;
    const struct entity_info *right = b;
    return (left->occurrences < right->occurrences) - (left->occurrences > right->occurrences);
}

static void write_entity(GString *out, const struct request *request,
                         const struct entity_info *info)
{
    html_markup(out, "<li><a href=\"");
    entity_url_filtered(out, request, &(struct entity_link){info->name, .id = info->id}, 0);
    link_finish(out, request, slice_of(info->name), "");
    g_string_append_printf(out, " <b>%zu</b> <span>%s", info->occurrences,
                           info->kind ? kind_name(info->kind) : "");
    if (info->places.count) {
        html_markup(out, " in ");
        html_text(out, slice_of(info->places.items->path));
        g_string_append_printf(out, ":%u", info->places.items->line);
    }
    html_markup(out, "</span></li>\n");
}

static bool write_entities(GString *out, const struct request *request,
                           const struct search_request *search, GError **error)
{
    const char *name = search->fields[search->fields[SEARCH_REFS] ? SEARCH_REFS : SEARCH_DEFS];
    if (!name || !snapshot_has_precision(request->snapshot))
        return true;
    struct lookup_request asked = {.name = name};
    struct snapshot *snapshot = snapshot_narrow(request->snapshot, search->projects, NULL, error);
    g_autoptr(Lookup) lookup = snapshot ? lookup_new(snapshot, &asked, error) : NULL;
    if (!lookup)
        return false;
    guint files = lookup_files(lookup)->count;
    if (files > COUNTED_FILES_MAX)
        return true;
    size_t unsure;
    g_autoptr(entity_info_vector) infos =
        query_entities(snapshot, &asked, ENTITIES_COUNTED, &unsure, error);
    if (!infos || infos->count == 0)
        return infos != NULL;
    vector_sort(infos, compare_counts);
    g_string_append_printf(out, "<details class=\"entities\"%s><summary>%zu %s this name",
                           infos->count <= UNFOLDED_ENTITIES_MAX ? " open" : "", infos->count,
                           infos->count == 1 ? "symbol has" : "symbols have");
    if (unsure)
        g_string_append_printf(out, "; the compiler did not see %zu of its occurrences", unsure);
    html_markup(out, "</summary><ul>\n");
    for (guint i = 0; i < MIN(infos->count, LISTED_ENTITIES_MAX); i++)
        write_entity(out, request, &infos->items[i]);
    if (infos->count > LISTED_ENTITIES_MAX)
        g_string_append_printf(out, "<li>and %zu that are used less</li>",
                               infos->count - LISTED_ENTITIES_MAX);
    html_markup(out, "</ul></details>\n");
    return true;
}

static bool is_overloaded(const shared_symbol_vector *symbols, const struct shared_symbol *symbol)
{
    VECTOR_FOREACH (const struct shared_symbol, other, symbols)
        if (other != symbol && strcmp(other->qualified_name, symbol->qualified_name) == 0)
            return true;
    return false;
}

static void write_symbol(GString *out, const struct request *request,
                         const struct shared_symbol *symbol, bool shows_parameters)
{
    html_markup(out, "<li><a href=\"");
    entity_url(out, request, slice_of(symbol->name), 0);
    entity_url_place(out, (struct location){symbol->path, .offset = symbol->offset});
    g_autofree char *label =
        g_strconcat(symbol->qualified_name, shows_parameters ? symbol->parameters : NULL, NULL);
    link_finish(out, request, slice_of(label), " <i>");
    html_markup(out, kind_name(symbol->kind));
    html_markup(out, "</i> ");
    link_to_line(out, request, symbol->path, symbol->line, "");
    html_markup(out, "</li>\n");
}

static bool write_symbols(GString *out, const struct request *request, struct search *search,
                          GError **error)
{
    bool has_more;
    const shared_symbol_vector *symbols = search_symbols(search, &has_more, error);
    if (!symbols || symbols->count < 2)
        return symbols != NULL;
    g_string_append_printf(
        out, "<section class=\"symbols\">\n<h2>%s%zu symbols have this name</h2>\n<ul>\n",
        has_more ? "At least " : "", symbols->count);
    for (size_t i = 0; i < symbols->count; i++) {
        if (i == UNFOLDED_SYMBOLS)
            g_string_append_printf(out, "</ul>\n<details><summary>%zu more</summary><ul>\n",
                                   symbols->count - i);
        write_symbol(out, request, &symbols->items[i], is_overloaded(symbols, &symbols->items[i]));
    }
    if (has_more) {
        html_markup(out, "<li><a href=\"");
        entity_url(out, request, slice_of(symbols->items->name), 0);
        link_finish(out, request, slice_of("All symbols of this name"), "</li>\n");
    }
    html_markup(out, symbols->count > UNFOLDED_SYMBOLS ? "</ul></details>\n" : "</ul>\n");
    html_markup(out, "</section>\n");
    return true;
}

bool symbol_choice_write(GString *out, const struct request *request,
                         const struct search_request *asked, struct search *search, GError **error)
{
    /* The compiler's list has counts, so it is preferred where there is one. */
    size_t length = out->len;
    return write_entities(out, request, asked, error) &&
           (out->len > length || write_symbols(out, request, search, error));
}
