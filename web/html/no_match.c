#include "web/html/no_match.h"

#include "web/html/form.h"
#include "web/html/layout.h"
#include "web/http/html.h"
#include "web/http/url.h"

enum { WIDER_TIME_LIMIT_MS = 500 };

static void open_search_link(GString *out, const struct request *request,
                             const struct search_request *search)
{
    html_markup(out, "<a href=\"");
    url_route(out, request, "/search");
    form_write_arguments(out, request, search);
    url_close(out, request, "\">");
}

static bool write_close_names(GString *out, const struct request *request,
                              const struct search_request *asked, struct search *search,
                              GError **error)
{
    struct search_place place;
    g_autoptr(GPtrArray) names = search_suggest(search, &place, error);
    if (!names)
        return false;
    if (names->len == 0)
        return true;

    struct search_request corrected = *asked;
    html_markup(out, "<p class=\"suggestions\">Did you mean");
    for (guint i = 0; i < names->len; i++) {
        const char *typed = asked->fields[place.field];
        g_autofree char *value = g_strdup_printf("%.*s%s%s", (int)place.start, typed,
                                                 (char *)names->pdata[i], typed + place.end);
        corrected.fields[place.field] = value;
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
    struct search_request quick = *wider;
    quick.time_limit_ms = WIDER_TIME_LIMIT_MS;
    struct search_place fault;
    struct search *search = search_new(request->snapshot, &quick, &fault, error);
    if (!search)
        return false;
    struct search_total total;
    g_autoptr(file_vector) page = search_page(search, 0, 0, &total, error);
    search_free(search);
    if (!page)
        return false;

    if (total.files > 0) {
        g_string_append_printf(out, "<p class=\"wider\">%s ", reason);
        open_search_link(out, request, wider);
        html_markup(out, total.is_exact ? "" : "at least ");
        layout_quantity(out, total.files, "file", "files");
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
    struct search_request anywhere = *asked;
    anywhere.fields[SEARCH_PATH] = NULL;
    if (!asked->fields[SEARCH_PATH] || form_is_empty(&anywhere))
        return true;
    return write_wider_search(out, request, &anywhere, "Without the path, the search finds", error);
}

bool no_match_write(GString *out, const struct request *request, const struct search_request *asked,
                    struct search *search, GError **error)
{
    html_markup(out, "<section class=\"notice\">\n<h1>No file matches</h1>\n");
    if (!write_wider_searches(out, request, asked, error) ||
        !write_close_names(out, request, asked, search, error))
        return false;
    html_markup(out, "<p class=\"hint\">A file must satisfy every field. Words and names match "
                     "whole: for part of one, try <code>*part*</code>, or Literal under More.</p>\n"
                     "</section>\n");
    return true;
}
