#include "base/path.h"
#include "html.h"
#include "layout.h"
#include "listing.h"
#include "measured.h"
#include "pages.h"

bool page_file(const struct request *request, struct reply *reply, GError **error)
{
    if (!request_load_file(request, error))
        return false;

    GString *out = reply->body;
    layout_begin(out, request, "file", path_name(request->path));
    layout_path_bar_begin(out, request);
    html_markup(out, "<span>");
    layout_quantity(out, source_line_count(request->source), "line", "lines");
    html_markup(out, " · ");
    html_size(out, source_text(request->source).length);
    html_markup(out, "</span>");
    measured_links(out, request);
    layout_path_link(out, request, "/raw/", "Raw");
    layout_path_link(out, request, "/download/", "Download");
    layout_path_bar_end(out);
    listing_write(out, request);
    layout_end(out);
    return source_check(request->source, error);
}
