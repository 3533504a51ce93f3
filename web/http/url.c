#include "web/http/url.h"

#include "web/http/html.h"

/* Arguments that say how the tree is seen, and so go along from each page to the next. */
static const char *const sticky_arguments[] = {"rev", "assume", "import"};

static bool has_argument(const char *url, const char *name)
{
    for (const char *at = url; (at = strstr(at, name)); at++)
        if (at > url && strchr("?&;", at[-1]) && at[strlen(name)] == '=')
            return true;
    return false;
}

void url_end(GString *out, const struct request *request)
{
    const char *quote = memrchr(out->str, '"', out->len);
    size_t start = quote ? (size_t)(quote - out->str) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sticky_arguments); i++) {
        const char *value = request_argument(request, sticky_arguments[i]);
        if (!value || strchr(out->str + start, '#') ||
            has_argument(out->str + start, sticky_arguments[i]))
            continue;
        g_string_append_printf(out, "%s%s=",
                               !strchr(out->str + start, '?') ? "?"
                               : quote                        ? "&amp;"
                                                              : "&",
                               sticky_arguments[i]);
        html_url_argument(out, slice_of(value));
    }
}

void url_close(GString *out, const struct request *request, const char *markup)
{
    url_end(out, request);
    html_markup(out, markup);
}

void link_finish(GString *out, const struct request *request, struct slice text, const char *markup)
{
    url_close(out, request, "\">");
    html_text(out, text);
    html_markup(out, "</a>");
    html_markup(out, markup);
}

void url_write_sticky_inputs(GString *out, const struct request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sticky_arguments); i++)
        if (request_argument(request, sticky_arguments[i]))
            html_hidden_input(out, sticky_arguments[i],
                              request_argument(request, sticky_arguments[i]));
}

void url_route(GString *out, const struct request *request, const char *route)
{
    html_markup(out, request->base_path);
    html_markup(out, route);
}

void url_path(GString *out, const struct request *request, const char *route, struct slice path)
{
    url_route(out, request, route);
    html_url_path(out, path);
}

void url_line(GString *out, const struct request *request, const char *path, uint32_t line)
{
    url_path(out, request, "/xref/", slice_of(path));
    url_end(out, request);
    html_markup(out, "#");
    html_number(out, line);
}

static void write_field(GString *out, enum search_field field, struct slice value)
{
    html_markup(out, search_field_name(field));
    html_markup(out, "=");
    html_url_argument(out, value);
}

void url_name(GString *out, const struct request *request, enum search_field field,
              struct slice name)
{
    url_route(out, request, "/s?");
    write_field(out, field, name);
    if (request->project) {
        html_markup(out, "&amp;project=");
        html_url_argument(out, slice_of(request->project));
    }
}

void url_fields(GString *out, const struct search_request *search)
{
    const char *separator = "?";
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++) {
        if (!search->fields[field])
            continue;
        html_markup(out, separator);
        write_field(out, field, slice_of(search->fields[field]));
        separator = "&amp;";
    }
    for (const char *const *project = search->projects; project && *project; project++) {
        g_string_append_printf(out, "%sproject=", separator);
        html_url_argument(out, slice_of(*project));
        separator = "&amp;";
    }
}
