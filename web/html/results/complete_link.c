#include "web/html/results/complete_link.h"

#include "web/html/form.h"
#include "web/html/pager.h"
#include "web/http/html.h"
#include "web/http/url.h"

bool complete_link_was_followed(const struct request *request)
{
    return request_argument(request, "complete") != NULL;
}

void complete_link_write(GString *out, const struct request *request,
                         const struct search_request *asked, const struct search *search,
                         const char *label)
{
    g_autofree char *arguments =
        g_strdup_printf(URL_NO_REDIRECT "&amp;complete=1&amp;start=%u", pager_read(request).start);
    form_open_link(out, request, asked, arguments,
                   search_is_quick_to_count(search) ? " class=\"complete quick\""
                                                    : " class=\"complete\"");
    g_string_append_printf(out, "%s</a>", label);
}

void complete_link_write_deferred(GString *out, const struct request *request,
                                  const struct search_request *asked, const struct search *search)
{
    unsigned steps = search_deferred_steps(search);
    if (!steps)
        return;
    html_markup(out, "<p class=\"deferred\">");
    complete_link_write(out, request, asked, search,
                        steps & DEFERRED_MACROS ? "Look also for definitions that macros make"
                                                : "Look further for close names");
    html_markup(out, "</p>\n");
}
