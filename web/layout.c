#include "layout.h"

#include "assets.h"
#include "form.h"
#include "html.h"
#include "url.h"

static void write_asset_url(GString *out, const struct request *request, const char *name)
{
    url_path(out, request, "/static/", slice_of(name));
    html_markup(out, "?v=");
    html_markup(out, assets_version);
}

static void write_head(GString *out, const struct request *request, const char *title)
{
    html_markup(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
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
    html_markup(out, "</head>\n");
}

void layout_begin(GString *out, const struct request *request, const char *style, const char *title)
{
    write_head(out, request, title);
    html_markup(out, "<body>\n<header>\n<a class=\"brand\" href=\"");
    url_route(out, request, "/");
    html_markup(out, "\"><img alt=\"\" width=\"24\" height=\"24\" src=\"");
    write_asset_url(out, request, "icon.svg");
    html_markup(out, "\">Sextant</a>\n");
    if (title)
        form_write(out, request, FORM_COMPACT);
    html_markup(out, "<a class=\"browse\" href=\"");
    url_route(out, request, "/xref/");
    g_string_append_printf(out, "\">Browse</a>\n</header>\n<main class=\"%s\">\n", style);
}

void layout_end(GString *out)
{
    html_markup(out, "</main>\n</body>\n</html>\n");
}

void layout_path_bar_begin(GString *out, const struct request *request)
{
    html_markup(out, "<div class=\"path-bar\">\n<h1><a href=\"");
    url_route(out, request, "/xref/");
    html_markup(out, "\">xref</a>");
    for (const char *part = request->path; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        html_markup(out, "<span>/</span><a href=\"");
        url_path(out, request, "/xref/",
                 (struct slice){request->path, (size_t)(next - request->path)});
        html_markup(out, "\">");
        html_text(out, (struct slice){part, length});
        html_markup(out, "</a>");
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
    g_string_append_printf(out, "\">%s</a>", label);
}

void layout_quantity(GString *out, uint64_t count, const char *singular, const char *plural)
{
    html_count(out, count);
    html_markup(out, " ");
    html_markup(out, count == 1 ? singular : plural);
}

void layout_file_actions(GString *out, const struct request *request, const char *path)
{
    html_markup(out, "<td class=\"q\"><span title=\"History is not available\">H</span> "
                     "<span title=\"Annotations are not available\">A</span> "
                     "<a title=\"Download\" href=\"");
    url_path(out, request, "/download/", slice_of(path));
    html_markup(out, "\">D</a></td>");
}
