#include "web/html/layout.h"

#include "query/files/repositories.h"
#include "web/html/assumed.h"
#include "web/html/form.h"
#include "web/html/revision_picker.h"
#include "web/http/assets.h"
#include "web/http/html.h"
#include "web/http/url.h"

/* The version is in the path, so that a script's imports have it too. */
static void write_asset_url(GString *out, const struct request *request, const char *name)
{
    url_route(out, request, "/static/");
    g_string_append_printf(out, "%s/%s", assets_version, name);
}

/* By these words, OpenGrok's clients tell that a search has led straight to a file. */
static void write_file_description(GString *out, const struct request *request)
{
    html_markup(out, "<meta name=\"description\" content=\"Cross reference for /");
    html_attribute(out, slice_of(request->path));
    html_markup(out, "\">\n");
}

static void write_head(GString *out, const struct request *request, const char *title)
{
    html_markup(out, "<!DOCTYPE html>\n<html lang=\"en\"");
    const char *assuming = request_argument(request, "assume") ? "assuming" : "";
    if (revision_picker_is_shown(request))
        g_string_append_printf(out, " class=\"with-revisions %s\"", assuming);
    else if (*assuming)
        g_string_append_printf(out, " class=\"%s\"", assuming);
    html_markup(out, ">");
    html_markup(out, "\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<title>");
    if (title) {
        html_text(out, slice_of(title));
        html_markup(out, " · ");
    }
    html_markup(out, "Sextant</title>\n<link rel=\"icon\" href=\"");
    write_asset_url(out, request, "icon.svg");
    html_markup(out, "\">\n");
    for (const struct asset *asset = assets; asset->name; asset++) {
        if (!g_str_has_suffix(asset->name, ".css"))
            continue;
        html_markup(out, "<link rel=\"stylesheet\" href=\"");
        write_asset_url(out, request, asset->name);
        html_markup(out, "\">\n");
    }
    html_markup(out, "<link rel=\"search\" type=\"application/opensearchdescription+xml\" "
                     "title=\"Sextant\" href=\"");
    url_route(out, request, "/opensearch");
    html_markup(out, "\">\n<script src=\"");
    write_asset_url(out, request, "preferences.js");
    html_markup(out, "\"></script>\n<script type=\"module\" src=\"");
    write_asset_url(out, request, "main.js");
    html_markup(out, "\"></script>\n");
}

void layout_begin(GString *out, const struct request *request, const char *style, const char *title)
{
    write_head(out, request, title);
    if (g_str_has_prefix(style, "file"))
        write_file_description(out, request);
    html_markup(out, "</head>\n<body>\n<header>\n<a class=\"skip\" href=\"#main-content\">Skip to "
                     "the content</a>\n"
                     "<a class=\"brand\" href=\"");
    url_route(out, request, "/");
    url_close(out, request, "\"><img alt=\"\" width=\"24\" height=\"24\" src=\"");
    write_asset_url(out, request, "icon.svg");
    html_markup(out, "\">Sextant</a>\n");
    if (title)
        form_write(out, request, FORM_COMPACT);
    html_markup(out, "<nav aria-label=\"Site\">\n");
    revision_picker_write(out, request);
    assumed_write_choice(out, request);
    html_markup(out, "<a class=\"browse\" href=\"");
    url_route(out, request, "/xref/");
    url_close(out, request, "\">Browse</a>\n<a class=\"find\" data-key=\"t\" href=\"");
    url_route(out, request, "/find");
    url_end(out, request);
    g_string_append_printf(
        out, "\">Go to file</a>\n</nav>\n</header>\n<main id=\"main-content\" class=\"%s\">\n",
        style);
    if (request->imports_failure) {
        html_markup(out, "<p class=\"legend stale\">Coverage and profiles are not shown: ");
        html_text(out, slice_of(request->imports_failure->message));
        html_markup(out, "</p>\n");
    }
}

void layout_end(GString *out)
{
    html_markup(out, "</main>\n</body>\n</html>\n");
}

void layout_path_bar_begin(GString *out, const struct request *request)
{
    html_markup(out, "<div class=\"path-bar\">\n<h1><a href=\"");
    url_route(out, request, "/xref/");
    url_close(out, request, "\">xref</a>");
    for (const char *part = request->path; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        html_markup(out, "<span>/</span><a href=\"");
        url_path(out, request, "/xref/",
                 (struct slice){request->path, (size_t)(next - request->path)});
        link_finish(out, request, (struct slice){part, length}, "");
        part = next;
    }
    html_markup(out, "</h1>\n<p>");
}

void layout_path_bar_end(GString *out)
{
    html_markup(out, "</p>\n</div>\n");
}

void layout_path_link(GString *out, const struct request *request, const char *route,
                      const char *label)
{
    html_markup(out, " <a href=\"");
    url_path(out, request, route, slice_of(request->path));
    url_end(out, request);
    g_string_append_printf(out, "\">%s</a>", label);
}

void layout_quantity(GString *out, uint64_t count, const char *singular, const char *plural)
{
    html_count(out, count);
    html_markup(out, " ");
    html_markup(out, count == 1 ? singular : plural);
}

static void write_action(GString *out, const struct request *request, const char *title,
                         const char *route, const char *path, const char *arguments)
{
    g_string_append_printf(out, "<a title=\"%s\" href=\"", title);
    url_path(out, request, route, slice_of(path));
    html_markup(out, arguments);
    url_end(out, request);
    g_string_append_printf(out, "\">%c</a>", title[0]);
}

void layout_file_actions(GString *out, const struct request *request, const char *path)
{
    html_markup(out, "<td class=\"q\">");
    if (query_has_history(request->snapshot, path)) {
        write_action(out, request, "History", "/history/", path, "");
        html_markup(out, " ");
        write_action(out, request, "Annotate", "/xref/", path, "?a=true");
    } else {
        html_markup(out, "<span title=\"In no git repository\">H</span> "
                         "<span title=\"In no git repository\">A</span>");
    }
    html_markup(out, " ");
    write_action(out, request, "Download", "/download/", path, "");
    html_markup(out, "</td>");
}
