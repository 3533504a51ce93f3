/* /api/v1/list: a folder's entries. */
#include "query/files/code_lines.h"
#include "snapshot/files.h"
#include "web/api/api.h"
#include "web/html/form.h"

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

static void set_date(json_t *entry, int64_t nanoseconds)
{
    json_object_set_new(entry, "date", json_integer(nanoseconds / NANOSECONDS_PER_MILLISECOND));
}

/* The index knows only files, so a folder is as new as its newest. */
static bool describe_folder(json_t *entry, const struct request *request, const char *path,
                            GError **error)
{
    g_autoptr(file_vector) files = snapshot_files(request->snapshot, path, error);
    if (!files)
        return false;
    int64_t newest = 0;
    for (size_t i = 0; i < files->count; i++)
        newest = MAX(newest, files->items[i].mtime);
    set_date(entry, newest);
    return true;
}

static bool describe_file(json_t *entry, const struct request *request,
                          const struct indexed_file *file, bool counts_lines, GError **error)
{
    set_date(entry, file->mtime);
    json_object_set_new(entry, "size", json_integer(file->size));
    if (!counts_lines)
        return true;
    if (!source_load(request->source, request->snapshot, file, error))
        return false;
    json_object_set_new(entry, "numLines", json_integer(source_line_count(request->source)));
    json_object_set_new(entry, "loc", json_integer(code_lines_count(request->source)));
    return source_check(request->source, error);
}

bool api_list(const struct request *request, struct reply *reply, GError **error)
{
    g_autofree char *path = g_strconcat(request->path, *request->path ? "/" : "", NULL);
    struct request folder = *request;
    folder.path = path;
    g_autoptr(file_vector) files = request_list_folder(&folder, error);
    if (!files)
        return false;

    int64_t deadline = g_get_monotonic_time() + FORM_TIME_LIMIT_MS * G_TIME_SPAN_MILLISECOND;
    json_t *entries = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct indexed_file *file = &files->items[i];
        bool is_folder = g_str_has_suffix(file->path, "/");
        json_t *entry = json_pack("{so sn sn sn sn ss sb sn}", "path", api_path_json(file->path),
                                  "numLines", "loc", "date", "description", "pathDescription", "",
                                  "isDirectory", is_folder, "size");
        json_array_append_new(entries, entry);
        ok = is_folder
                 ? describe_folder(entry, request, file->path, error)
                 : describe_file(entry, request, file, g_get_monotonic_time() < deadline, error);
    }
    api_reply(reply, entries);
    return ok;
}
