#include "snapshot/files.h"
#include "util/path.h"
#include "util/stamp.h"
#include "web/html/history/revision_choice.h"
#include "web/http/html.h"
#include "web/pages/pages.h"

static int64_t modified_time(const struct request *request)
{
    g_autoptr(file_vector) found = snapshot_file(request->snapshot, request->path, NULL);
    return found && found->count ? found->items[0].mtime / NANOSECONDS : 0;
}

static const char *media_type_of(const char *encoding)
{
    if (!encoding)
        return MEDIA_TEXT;
    /* Browsers know this one by another name. */
    bool is_japanese = g_ascii_strcasecmp(encoding, "CP932") == 0;
    g_autofree char *type =
        g_strconcat("text/plain; charset=", is_japanese ? "Shift_JIS" : encoding, NULL);
    return g_intern_string(type);
}

/* Plain text whatever the name: a tree's own HTML or SVG must never run as one of our pages. */
bool page_raw(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(Revision) revision = NULL;
    if (!revision_choice_read(request, &revision, error) ||
        (!revision && !request_load_file(request, error)))
        return false;
    const char *declared = source_encoding(request->source).name;
    if (revision && !file_history_encoding(request->snapshot, request->path, &declared, error))
        return false;
    if (revision)
        g_string_append_len(reply->body, git_output(revision->text).data,
                            (gssize)g_bytes_get_size(revision->text));
    else
        source_append_saved(request->source, reply->body);
    reply->modified = revision ? revision->commit->time : modified_time(request);
    reply->media_type = media_type_of(encoding_choose(slice_of_string(reply->body), declared));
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
