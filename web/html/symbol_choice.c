#include "web/html/symbol_choice.h"

#include "query/search/shared_name.h"
#include "web/html/entity_links.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { UNFOLDED_SYMBOLS = 6 };

static void write_symbol(GString *out, const struct request *request,
                         const struct shared_symbol *symbol)
{
    html_markup(out, "<li><a href=\"");
    entity_url(out, request, slice_of(symbol->name), 0);
    entity_url_place(out, (struct location){symbol->path, .offset = symbol->offset});
    link_finish(out, request, slice_of(symbol->qualified_name), " <i>");
    html_markup(out, kind_name(symbol->kind));
    html_markup(out, "</i> <a href=\"");
    url_line(out, request, symbol->path, symbol->line);
    html_markup(out, "\">");
    html_text(out, slice_of(symbol->path));
    g_string_append_printf(out, ":%u</a></li>\n", symbol->line);
}

bool symbol_choice_write(GString *out, const struct request *request, struct search *search,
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
        write_symbol(out, request, &symbols->items[i]);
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
