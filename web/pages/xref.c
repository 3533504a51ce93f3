#include "snapshot/files.h"
#include "web/http/html.h"
#include "web/http/url.h"
#include "web/pages/pages.h"

bool page_xref(const struct request *request, struct reply *reply, GError **error)
{
    if (!*request->path || g_str_has_suffix(request->path, "/"))
        return page_folder(request, reply, error);

    g_autoptr(file_vector) entries = snapshot_folder(request->snapshot, request->path, error);
    if (!entries)
        return false;
    if (entries->count == 0)
        return (match_offset_is_given(request) ? page_match_offset : page_file)(request, reply,
                                                                                error);

    GString *target = reply_redirect(reply);
    url_path(target, request, "/xref/", slice_of(request->path));
    html_markup(target, "/");
    return true;
}
