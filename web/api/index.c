/* /api/v1/projects and /api/v1/system/: the index as a whole. */
#include "query/files/status.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"
#include "web/api/api.h"

bool api_projects(const struct request *request, struct reply *reply, GError **error)
{
    g_auto(GStrv) projects = snapshot_projects(request->snapshot, error);
    if (!projects)
        return false;
    json_t *names = json_array();
    for (char **project = projects; *project; project++)
        json_array_append_new(names, text_json(slice_of(*project)));
    api_reply(reply, names);
    return true;
}

bool api_project_files(const struct request *request, struct reply *reply, GError **error)
{
    size_t length = strcspn(request->path, "/");
    if (strcmp(request->path + length, "/files") != 0)
        return api_unknown(request, reply, error);
    g_auto(GStrv) projects = snapshot_projects(request->snapshot, error);
    if (!projects)
        return false;
    g_autofree char *name = g_strndup(request->path, length);
    if (!g_strv_contains((const char *const *)projects, name))
        return fail(error, ERROR_NOT_FOUND, "the index has no project '%s'", name);

    g_autofree char *folder = g_strconcat(name, "/", NULL);
    g_autoptr(file_vector) files = snapshot_files(request->snapshot, folder, error);
    if (!files)
        return false;
    json_t *paths = json_array();
    for (size_t i = 0; i < files->count; i++)
        json_array_append_new(paths, api_path_json(files->items[i].path));
    api_reply(reply, paths);
    return true;
}

bool api_ping(G_GNUC_UNUSED const struct request *request, struct reply *reply,
              G_GNUC_UNUSED GError **error)
{
    reply->media_type = MEDIA_TEXT;
    return true;
}

bool api_index_time(const struct request *request, struct reply *reply, GError **error)
{
    struct index_status status;
    if (!query_status(request->snapshot, &status, error))
        return false;
    g_autofree char *date = api_date(status.last_run.finished);
    api_reply(reply, json_string(date));
    return true;
}
