#include "web/html/results/facet_links.h"

#include "query/search/facets.h"
#include "query/search/refinement.h"
#include "web/html/form.h"
#include "web/html/results/complete_link.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { SHOWN_VALUES = 24 };

static const char *const titles[FACET_COUNT] = {[FACET_KIND] = "Kind",
                                                [FACET_ACCESS] = "Access",
                                                [FACET_LANGUAGE] = "Language",
                                                [FACET_FOLDER] = "Folder"};

struct facet_links {
    GString *out;
    const struct request *request;
    const struct search_request *asked;
    search_condition_vector *conditions;
    GStringChunk *strings;
};

/* The term for a folder, quoted unless it is plain. The caller frees it. */
static char *folder_term(struct slice folder)
{
    GString *term = append_slice(g_string_new("/"), folder);
    if (!strpbrk(term->str, " \t\n\r\f\v\"\\()[{*?^$+|:#"))
        return g_string_free(term, FALSE);
    g_string_replace(term, "\\", "\\\\", 0);
    g_string_replace(term, "\"", "\\\"", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(term, '"'), '"'), FALSE);
}

static struct search_request narrowed(const struct facet_links *links, enum facet_type type,
                                      struct slice value)
{
    struct search_request search = *links->asked;
    for (size_t i = type == FACET_FOLDER ? links->conditions->count : 0; i-- > 0;)
        if (links->conditions->items[i].is_folder) /* one above the new one */
            search_request_replace(&search, links->conditions->items[i].place, "", links->strings);
    enum search_field prefix = type == FACET_KIND     ? SEARCH_KIND
                               : type == FACET_ACCESS ? SEARCH_ACCESS
                                                      : SEARCH_TYPE;
    g_autofree char *term =
        type == FACET_FOLDER
            ? folder_term(value)
            : g_strdup_printf("%s:%.*s", search_field_name(prefix), (int)value.length, value.data);
    search_request_add(&search, type == FACET_FOLDER ? SEARCH_PATH : SEARCH_FULL, term,
                       links->strings);
    return search;
}

static void write_facet(const struct facet_links *links, enum facet_type type,
                        const struct facet *facet)
{
    GString *out = links->out;
    g_string_append_printf(out, "<section data-facet=\"%s\"><h2>%s <span>files</span></h2>\n",
                           titles[type], titles[type]);
    for (size_t i = 0; i < MIN(facet->values.count, SHOWN_VALUES); i++) {
        const struct facet_value *value = &facet->values.items[i];
        struct search_request search = narrowed(links, type, value->name);
        form_open_link(out, links->request, &search, URL_NO_REDIRECT, "");
        html_markup(out, "<span>");
        html_text(out, value->name);
        html_markup(out, "</span> <b>");
        html_count(out, value->files);
        html_markup(out, facet->is_exact ? "</b></a>\n" : "+</b></a>\n");
    }
    if (facet->values.count > SHOWN_VALUES)
        g_string_append_printf(out, "<p>and %zu more</p>\n", facet->values.count - SHOWN_VALUES);
    html_markup(out, "</section>\n");
}

static void write_filters(const struct facet_links *links)
{
    bool has_any = false;
    VECTOR_FOREACH (const struct search_condition, condition, links->conditions) {
        struct search_request wider = *links->asked;
        search_request_replace(&wider, condition->place, "", links->strings);
        if (!condition->is_filter || form_is_empty(&wider))
            continue;
        html_markup(links->out, has_any ? "" : "<section class=\"filters\"><h2>Filters</h2>\n");
        has_any = true;
        g_autofree char *text = form_describe_place(links->asked, condition->place);
        form_open_link(links->out, links->request, &wider, URL_NO_REDIRECT,
                       " title=\"Drop this filter\"");
        html_markup(links->out, "<span>");
        html_text(links->out, slice_of(text));
        html_markup(links->out, "</span> <b>×</b></a>\n");
    }
    html_markup(links->out, has_any ? "</section>\n" : "");
}

bool facet_links_write(GString *out, const struct request *request,
                       const struct search_request *asked, struct search *search,
                       struct search_total total, GError **error)
{
    bool counts_all = complete_link_was_followed(request);
    g_auto(Facets) facets = {0};
    if (!search_facets(search, total, counts_all, &facets, error))
        return false;
    g_autoptr(search_condition_vector) conditions = search_conditions(search);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    struct facet_links links = {out, request, asked, conditions, strings};

    html_markup(out, "<nav class=\"facets\" aria-label=\"Narrow the results\">\n");
    write_filters(&links);
    bool is_exact = true;
    for (enum facet_type type = 0; type < FACET_COUNT; type++) {
        if (facets.of[type].values.count)
            write_facet(&links, type, &facets.of[type]);
        is_exact &= facets.of[type].is_exact;
    }
    if (!is_exact && !counts_all)
        complete_link_write(out, request, asked, search, "Count in all files");
    html_markup(out, "</nav>\n");
    return true;
}
