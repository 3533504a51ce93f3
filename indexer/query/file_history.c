#include "query/file_history.h"

#include "query/files.h"
#include "query/repositories.h"

struct file_history {
    struct query *query;
    struct repository *repository;
    char *name;
    bool is_folder;
    int64_t deadline;
};

static bool is_indexed(struct query *query, const char *path, bool is_folder, bool *answer,
                       GError **error)
{
    g_autofree char *folder = is_folder && *path ? g_strndup(path, strlen(path) - 1) : NULL;
    g_autoptr(GArray) found = is_folder ? query_folder(query, folder ? folder : "", error)
                                        : query_file(query, path, error);
    *answer = found && found->len > 0 && *path != '/';
    return found != NULL;
}

struct file_history *file_history_new(struct query *query, const char *path, GError **error)
{
    bool is_folder = !*path || g_str_has_suffix(path, "/"), is_there = false;
    if (!is_indexed(query, path, is_folder, &is_there, error))
        return NULL;
    if (!is_there) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "the index has no %s /%s",
                    is_folder ? "folder" : "file", path);
        return NULL;
    }
    int64_t deadline = git_deadline();
    struct repository *repository = query_repository_of(query, path, deadline, error);
    if (!repository)
        return NULL;
    struct file_history *history = g_new(struct file_history, 1);
    *history = (struct file_history){query, repository, repository_name_of(repository, path),
                                     is_folder, deadline};
    return history;
}

void file_history_free(struct file_history *history)
{
    repository_free(history->repository);
    g_free(history->name);
    g_free(history);
}

char *file_history_path_of(const struct file_history *history, const char *name)
{
    return repository_path_of(history->repository, name);
}

bool file_history_is_shallow(const struct file_history *history)
{
    return repository_is_shallow(history->repository, history->deadline);
}

/* A move leaves its empty folders behind. */
static bool holds_anything(const char *on_disk)
{
    g_autoptr(GDir) folder = g_dir_open(on_disk, 0, NULL);
    return folder ? g_dir_read_name(folder) != NULL : g_file_test(on_disk, G_FILE_TEST_EXISTS);
}

/* An old name is judged by the nearest part of it that still exists: if the index has nothing of
 * that, it is left out on purpose. */
static bool is_left_out(const struct file_history *history, const char *name)
{
    g_autofree char *path = file_history_path_of(history, name);
    if (!path)
        return true;
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *on_disk = g_build_filename(query_root(history->query), path, NULL);
        if (!holds_anything(on_disk))
            continue;
        bool is_folder = g_file_test(on_disk, G_FILE_TEST_IS_DIR), is_there = false;
        g_autofree char *indexed = g_strconcat(path, is_folder ? "/" : "", NULL);
        is_indexed(history->query, indexed, is_folder, &is_there, NULL);
        query_pause(history->query);
        return !is_there;
    }
    return false;
}

/* Git also follows a copy to its original, which is another file. */
static void end_at_foreign_origin(const struct file_history *history, struct log *log)
{
    for (guint i = 0; i < log->commits->len; i++) {
        const struct commit *commit = log_commit(log, i);
        if (commit->change_count == 0)
            continue;
        struct change *change = &g_array_index(log->changes, struct change, commit->first_change);
        if (change->old_name && (change->status == 'C' || is_left_out(history, change->old_name))) {
            *change = (struct change){.status = 'A', .name = change->name};
            g_array_set_size(log->commits, i + 1);
            log->is_cut_short = false;
        }
    }
}

static struct log *read_log(const struct file_history *history, const char *start, const char *name,
                            guint limit, GError **error)
{
    g_autofree char *count = g_strdup_printf("--max-count=%d", (int)MIN(limit, G_MAXINT));
    struct log *log =
        log_read(history->repository, start,
                 GIT_ARGUMENTS(count, history->is_folder ? "--no-renames" : "--follow"), name,
                 history->deadline, error);
    if (log && !history->is_folder)
        end_at_foreign_origin(history, log);
    return log;
}

struct log *file_history_log(struct file_history *history, guint limit, GError **error)
{
    return read_log(history, history->repository->head, history->name, limit, error);
}

void revision_free(struct revision *revision)
{
    log_free(revision->log);
    g_free(revision->name);
    g_bytes_unref(revision->text);
    g_free(revision);
}

static bool fail_for_time(GError **error)
{
    return history_fail(error, HISTORY_LIMIT, "git log passed its limit of time");
}

/* Leaves `*revision` NULL if the commit has no such file. */
static bool try_revision(const struct file_history *history, const char *commit, const char *name,
                         struct revision **revision, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) text =
        repository_read(history->repository, commit, name, history->deadline, &problem);
    if (g_error_matches(problem, HISTORY_ERROR, HISTORY_ABSENT))
        return true;
    if (!text) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    g_autoptr(Log) log =
        log_read(history->repository, commit, GIT_ARGUMENTS("--max-count=1", "--no-renames"), "",
                 history->deadline, error);
    if (!log)
        return false;
    if (log->commits->len == 0)
        return fail_for_time(error);
    *revision = g_new(struct revision, 1);
    **revision = (struct revision){.commit = log_commit(log, 0), .name = g_strdup(name)};
    (*revision)->log = g_steal_pointer(&log);
    (*revision)->text = g_steal_pointer(&text);
    return true;
}

/* Tries the file's earlier names: first the one that the log has for this very commit. */
static bool try_old_names(struct file_history *history, const char *id, struct revision **revision,
                          GError **error)
{
    g_autoptr(Log) log = file_history_log(history, G_MAXUINT, error);
    if (!log)
        return false;
    for (int any_rename = 0; any_rename <= 1; any_rename++) {
        for (guint i = 0; i < log->commits->len && !*revision; i++) {
            const struct commit *commit = log_commit(log, i);
            if (commit->change_count == 0 || (!any_rename && strcmp(commit->id, id) != 0))
                continue;
            const struct change *change = log_change(log, commit, 0);
            const char *name = any_rename ? change->old_name : change->name;
            if (name && !try_revision(history, id, name, revision, error))
                return false;
        }
    }
    return *revision || !log->is_cut_short || fail_for_time(error);
}

struct revision *file_history_revision(struct file_history *history, const char *id, GError **error)
{
    if (history->is_folder) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "only a file has revisions, not a folder");
        return NULL;
    }
    g_autofree char *commit = repository_resolve(history->repository, id, history->deadline, error);
    struct revision *revision = NULL;
    if (!commit || !try_revision(history, commit, history->name, &revision, error) ||
        (!revision && !try_old_names(history, commit, &revision, error)))
        return NULL;
    if (!revision)
        g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT, "commit %.10s does not have this file",
                    commit);
    return revision;
}

bool file_history_revision_before(struct file_history *history, const struct revision *later,
                                  struct revision **earlier, GError **error)
{
    *earlier = NULL;
    const char *parents = later->commit->parents;
    g_autofree char *parent = g_strndup(parents, strcspn(parents, " "));
    if (!*parent)
        return true;
    if (!try_revision(history, parent, later->name, earlier, error))
        return false;
    if (*earlier)
        return true;

    g_autoptr(Log) log = read_log(history, later->commit->id, later->name, 1, error);
    if (!log)
        return false;
    if (log->changes->len == 0)
        return !log->is_cut_short || fail_for_time(error);
    const char *old_name = g_array_index(log->changes, struct change, 0).old_name;
    return !old_name || try_revision(history, parent, old_name, earlier, error);
}

struct blame *file_history_blame(struct file_history *history, const struct revision *revision,
                                 struct slice text, GError **error)
{
    const struct repository *repository = history->repository;
    return blame_new(repository, revision ? revision->commit->id : repository->head,
                     revision ? revision->name : history->name, text, history->deadline, error);
}
