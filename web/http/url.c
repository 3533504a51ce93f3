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

/* The URL that is being written: it follows a quote or a tag, and has neither character itself. */
static const char *open_url(const GString *out)
{
    const char *start = out->str + out->len;
    while (start > out->str && start[-1] != '"' && start[-1] != '>')
        start--;
    return start;
}

void url_start_argument(GString *out, const char *name)
{
    html_markup(out, strchr(open_url(out), '?') ? "&amp;" : "?");
    html_url_argument(out, slice_of(name));
    html_markup(out, "=");
}

void url_add(GString *out, const char *name, const char *value)
{
    if (!value)
        return;
    url_start_argument(out, name);
    html_url_argument(out, slice_of(value));
}

void url_add_number(GString *out, const char *name, uint64_t value)
{
    url_start_argument(out, name);
    html_number(out, value);
}

void url_pass_on(GString *out, const struct request *request, const char *name)
{
    url_add(out, name, request_argument(request, name));
}

void url_end(GString *out, const struct request *request)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sticky_arguments); i++)
        if (request_argument(request, sticky_arguments[i]) && !strchr(open_url(out), '#') &&
            !has_argument(open_url(out), sticky_arguments[i]))
            url_pass_on(out, request, sticky_arguments[i]);
}

void url_end_plain(GString *url, const struct request *request)
{
    url_end(url, request);
    g_string_replace(url, "&amp;", "&", 0);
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

void url_write_sticky_inputs_except(GString *out, const struct request *request, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sticky_arguments); i++) {
        const char *value = request_argument(request, sticky_arguments[i]);
        if (value && g_strcmp0(sticky_arguments[i], name) != 0)
            html_hidden_input(out, sticky_arguments[i], value);
    }
}

void url_write_sticky_inputs(GString *out, const struct request *request)
{
    url_write_sticky_inputs_except(out, request, NULL);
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
    if (line)
        g_string_append_printf(out, "#%u", line);
}

void link_to_line(GString *out, const struct request *request, const char *path, uint32_t line,
                  const char *attributes)
{
    g_string_append_printf(out, "<a%s href=\"", attributes);
    url_line(out, request, path, line);
    html_markup(out, "\">");
    html_text(out, slice_of(path));
    g_string_append_printf(out, ":%u</a>", line);
}

void url_name(GString *out, const struct request *request, enum search_field field,
              struct slice name)
{
    url_route(out, request, "/s");
    url_start_argument(out, search_field_name(field));
    html_url_argument(out, name);
    url_add(out, "project", request->project);
}

void url_fields(GString *out, const struct search_request *search)
{
    for (int field = 0; field < SEARCH_FIELD_COUNT; field++)
        url_add(out, search_field_name(field), search->fields[field]);
    for (const char *const *project = search->projects; project && *project; project++)
        url_add(out, "project", *project);
}
