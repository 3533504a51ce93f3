#include "base/path.h"
#include "html.h"
#include "pages.h"

/* Plain text whatever the name: a tree's own HTML or SVG must never run as one of our pages. */
bool page_raw(const struct request *request, struct reply *reply, GError **error)
{
    if (!request_load_file(request, error))
        return false;
    struct slice text = source_text(request->source);
    reply->media_type = MEDIA_TEXT;
    g_string_append_len(reply->body, text.data, (gssize)text.length);
    return source_check(request->source, error);
}

bool page_download(const struct request *request, struct reply *reply, GError **error)
{
    if (!page_raw(request, reply, error))
        return false;
    reply->media_type = "application/octet-stream";
    html_markup(reply->disposition, "attachment; filename*=");
    html_header_parameter(reply->disposition, slice_of(path_name(request->path)));
    return true;
}
