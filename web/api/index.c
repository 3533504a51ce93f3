/* /api/v1/projects and /api/v1/system/: the index as a whole. */
#include "api.h"
#include "query/files.h"
#include "query/projects.h"
#include "query/status.h"

bool api_projects(const struct request *request, struct reply *reply, GError **error)
{
    g_auto(GStrv) projects = query_projects(request->query, error);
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
    g_auto(GStrv) projects = query_projects(request->query, error);
    if (!projects)
        return false;
    g_autofree char *name = g_strndup(request->path, length);
    if (!g_strv_contains((const char *const *)projects, name))
        return fail(error, ERROR_NOT_FOUND, "the index has no project '%s'", name);

    g_autofree char *folder = g_strconcat(name, "/", NULL);
    g_autoptr(GArray) files = query_files(request->query, folder, error);
    if (!files)
        return false;
    json_t *paths = json_array();
    for (guint i = 0; i < files->len; i++)
        json_array_append_new(paths,
                              api_path_json(g_array_index(files, struct indexed_file, i).path));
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
    if (!query_status(request->query, &status, error))
        return false;
    g_autofree char *date = api_date(status.last_run.finished);
    api_reply(reply, json_string(date));
    return true;
}
