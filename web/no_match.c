#include "no_match.h"

#include "form.h"
#include "html.h"
#include "layout.h"
#include "url.h"

static void open_search_link(GString *out, const struct request *request,
                             const struct search_request *search)
{
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    url_fields(out, search);
    html_markup(out, "\">");
}

static bool write_close_names(GString *out, const struct request *request,
                              const struct search_request *asked, struct search *search,
                              enum search_field field, GError **error)
{
    g_autoptr(GPtrArray) names = search_suggest(search, field, error);
    if (!names)
        return false;
    if (names->len == 0)
        return true;

    struct search_request corrected = *asked;
    html_markup(out, "<p class=\"suggestions\">Did you mean");
    for (guint i = 0; i < names->len; i++) {
        corrected.fields[field] = names->pdata[i];
        html_markup(out, " ");
        open_search_link(out, request, &corrected);
        html_text(out, slice_of(names->pdata[i]));
        html_markup(out, "</a>");
    }
    html_markup(out, "</p>\n");
    return true;
}

/* Offers `wider` only if it finds something. */
static bool write_wider_search(GString *out, const struct request *request,
                               const struct search_request *wider, const char *reason,
                               GError **error)
{
    struct search *search = search_new(request->query, wider, error);
    if (!search)
        return false;
    guint total = search_files(search)->len;
    search_free(search);

    if (total > 0) {
        g_string_append_printf(out, "<p class=\"wider\">%s ", reason);
        open_search_link(out, request, wider);
        layout_quantity(out, total, "file", "files");
        html_markup(out, "</a>.</p>\n");
    }
    return true;
}

static bool write_wider_searches(GString *out, const struct request *request,
                                 const struct search_request *asked, GError **error)
{
    if (asked->fields[SEARCH_DEFS] && !asked->fields[SEARCH_REFS]) {
        struct search_request uses = *asked;
        uses.fields[SEARCH_REFS] = g_steal_pointer(&uses.fields[SEARCH_DEFS]);
        if (!write_wider_search(out, request, &uses, "The name is used, but not defined, in",
                                error))
            return false;
    }
    if (!asked->fields[SEARCH_PATH] || !form_has_name(asked))
        return true;
    struct search_request anywhere = *asked;
    anywhere.fields[SEARCH_PATH] = NULL;
    return write_wider_search(out, request, &anywhere, "Without the path, the search finds", error);
}

bool no_match_write(GString *out, const struct request *request, const struct search_request *asked,
                    struct search *search, GError **error)
{
    html_markup(out, "<section class=\"notice\">\n<h1>No file matches</h1>\n");
    if (!write_wider_searches(out, request, asked, error))
        return false;
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        if (!write_close_names(out, request, asked, search, field, error))
            return false;
    }
    html_markup(out, "<p class=\"hint\">A name must match whole, in the same case, and outside "
                     "comments and strings. A file must satisfy every field.</p>\n</section>\n");
    return true;
}
