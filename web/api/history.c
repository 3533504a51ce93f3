/* /api/v1/history: the log of a file or folder. */
#include "query/files/file_history.h"
#include "snapshot/files.h"
#include "web/api/api.h"

/* Git must walk the commits to count them. */
enum { COUNTED_COMMITS = 10000 };

struct history_reply {
    const struct request *request;
    struct file_history *history;
    const struct log *log;
    bool is_folder, names_files;
};

/* Names only what the index holds: a file under its present name. */
static json_t *files_json(const struct history_reply *answer, const struct commit *commit)
{
    json_t *paths = json_array();
    if (commit->is_boundary && answer->is_folder)
        return paths;
    if (answer->names_files && !answer->is_folder)
        json_array_append_new(paths, api_path_json(answer->request->path));
    for (guint i = 0; answer->names_files && answer->is_folder && i < commit->change_count; i++) {
        g_autofree char *path =
            file_history_path_of(answer->history, log_change(answer->log, commit, i)->name);
        g_autoptr(file_vector) found =
            path ? snapshot_file(answer->request->snapshot, path, NULL) : NULL;
        if (found && found->count > 0)
            json_array_append_new(paths, api_path_json(path));
    }
    return paths;
}

static json_t *entry_json(const struct history_reply *answer, const struct commit *commit)
{
    g_autofree char *message = g_strchomp(g_strdup(commit->message));
    json_int_t seconds = CLAMP(commit->time, INT64_MIN / 1000, INT64_MAX / 1000);
    return json_pack("{ss sI so sn so so}", "revision", commit->id, "date", seconds * 1000,
                     "author", text_json(slice_of(commit->author)), "tags", "message",
                     text_json(slice_of(message)), "files", files_json(answer, commit));
}

bool api_history(const struct request *request, struct reply *reply, GError **error)
{
    g_autoptr(file_vector) file = snapshot_file(request->snapshot, request->path, error);
    if (!file)
        return false;
    bool is_folder = file->count == 0;
    g_autofree char *path =
        g_strconcat(request->path, is_folder && *request->path ? "/" : "", NULL);
    guint start = request_number(request, "start", 0, 0);
    guint count = request_number(request, "max", 0, API_DEFAULT_COUNT);
    guint limit = MAX(start + count + 1, COUNTED_COMMITS);
    g_autoptr(FileHistory) history = file_history_new(request->snapshot, path, error);
    g_autoptr(Log) log = history ? file_history_log(history, limit, error) : NULL;
    if (!log)
        return false;

    struct history_reply answer = {request, history, log, is_folder,
                                   request_is_true(request, "withFiles")};
    guint total = log->commits->count;
    json_t *entries = json_array();
    for (guint i = start; i < MIN(start + count, total); i++)
        json_array_append_new(entries, entry_json(&answer, log_commit(log, i)));
    json_t *page = json_pack("{so sI sI sI}", "entries", entries, "start", (json_int_t)start,
                             "count", (json_int_t)count, "total", (json_int_t)total);
    api_admit_gaps(page, log->is_cut_short || total == limit,
                   log->is_cut_short && total < start + count);
    api_reply(reply, page);
    return true;
}
