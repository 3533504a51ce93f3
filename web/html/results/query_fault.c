#include "web/html/results/query_fault.h"

#include "web/html/layout.h"
#include "web/http/html.h"

long query_fault_column(const char *value, struct search_place fault)
{
    return g_utf8_strlen(value, (gssize)MIN(fault.start, strlen(value))) + 1;
}

static void write_page(GString *out, const struct request *request, const char *value,
                       struct search_place fault, const char *reason)
{
    size_t length = strlen(value);
    size_t start = MIN(fault.start, length);
    size_t end = MIN(MAX(fault.end, start + 1), length);
    while (end < length && (value[end] & 0xc0) == 0x80)
        end++;

    layout_begin(out, request, "failure", "Bad query");
    g_string_append_printf(out,
                           "<section class=\"notice\">\n<h1>Bad query</h1>\n<p class=\"message\">"
                           "In <code>%s</code>, at column %ld: ",
                           search_field_name(fault.field), query_fault_column(value, fault));
    html_text(out, slice_of(reason));
    html_markup(out, "</p>\n<pre class=\"fault\">");
    html_text(out, (struct slice){value, start});
    html_markup(out, "<mark>");
    html_text(out, end > start ? (struct slice){value + start, end - start} : slice_of(" "));
    html_markup(out, "</mark>");
    html_text(out, slice_of(value + end));
    html_markup(out, "</pre>\n<p class=\"hint\">The field Literal, under More, takes any text just "
                     "as it is typed.</p>\n</section>\n");
    layout_end(out);
}

bool search_or_explain(const struct request *request, const struct search_request *asked,
                       struct reply *reply, struct search **search, GError **error)
{
    struct search_place fault;
    g_autoptr(GError) failure = NULL;
    *search = search_new(request->snapshot, asked, &fault, &failure);
    if (*search)
        return true;
    if (fault.field == SEARCH_FIELD_COUNT) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    reply_reset(reply, HTTP_BAD_REQUEST, MEDIA_HTML);
    write_page(reply->body, request, asked->fields[fault.field], fault, failure->message);
    return true;
}

void search_write_cut_short(GString *out, const struct search *search)
{
    if (search_inference_is_cut(search))
        html_markup(out, "<p class=\"note\">The search for definitions that macros make stopped at "
                         "its limit.</p>\n");
    if (search_is_cut_short(search))
        html_markup(out, "<p class=\"cut-short\" role=\"status\">The search was cut short, so "
                         "matches may be missing. Try a narrower one.</p>\n");
}
