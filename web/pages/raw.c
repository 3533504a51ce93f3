#include "base/path.h"
#include "base/stamp.h"
#include "html.h"
#include "pages.h"
#include "query/files.h"
#include "revision_choice.h"

static int64_t modified_time(const struct request *request)
{
    g_autoptr(GArray) found = query_file(request->query, request->path, NULL);
    return found && found->len ? g_array_index(found, struct indexed_file, 0).mtime / NANOSECONDS
                               : 0;
}

/* Plain text whatever the name: a tree's own HTML or SVG must never run as one of our pages. */
bool page_raw(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_read(request, &revision, error) ||
        (!revision && !request_load_file(request, error)))
        return false;
    struct slice text = revision ? git_output(revision->text) : source_text(request->source);
    reply->modified = revision ? revision->commit->time : modified_time(request);
    reply->media_type = MEDIA_TEXT;
    g_string_append_len(reply->body, text.data, (gssize)text.length);
    return source_check(request->source, error);
}

bool page_download(const struct request *request, struct reply *reply, GError **error)
{
    if (!page_raw(request, reply, error))
        return false;
    reply->media_type = MEDIA_BYTES;
    html_markup(reply->disposition, "attachment; filename*=");
    html_header_parameter(reply->disposition, slice_of(path_name(request->path)));
    return true;
}
