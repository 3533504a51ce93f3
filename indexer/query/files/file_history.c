#include "query/files/file_history.h"

#include "git/follow.h"
#include "git/renames.h"
#include "query/files/later_names.h"
#include "query/files/repositories.h"
#include "snapshot/files.h"
#include "snapshot/source.h"

/* How long to look for a change of name before the present one is taken to hold. */
enum { RENAME_CHECK_SECONDS = 3 };

struct file_history {
    struct snapshot *snapshot;
    struct repository *repository;
    char *name;
    bool is_folder;
    int64_t deadline;
    struct left_out *left_out;
};

static bool is_indexed(struct snapshot *snapshot, const char *path, bool is_folder, bool *answer,
                       GError **error)
{
    g_autofree char *folder = is_folder && *path ? g_strndup(path, strlen(path) - 1) : NULL;
    g_autoptr(file_vector) found = is_folder
                                       ? snapshot_folder(snapshot, folder ? folder : "", error)
                                       : snapshot_file(snapshot, path, error);
    *answer = found && found->count > 0 && *path != '/';
    return found != NULL;
}

struct file_history *file_history_new(struct snapshot *snapshot, const char *path, GError **error)
{
    bool is_folder = !*path || g_str_has_suffix(path, "/"), is_there = false;
    if (!is_indexed(snapshot, path, is_folder, &is_there, error))
        return NULL;
    if (!is_there) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "the index has no %s /%s",
                    is_folder ? "folder" : "file", path);
        return NULL;
    }
    int64_t deadline = git_deadline();
    struct repository *repository = query_repository_of(snapshot, path, deadline, error);
    if (!repository)
        return NULL;
    struct left_out *left_out = left_out_new(snapshot, repository, error);
    if (!left_out) {
        repository_free(repository);
        return NULL;
    }
    struct file_history *history = g_new(struct file_history, 1);
    *history = (struct file_history){snapshot,  repository, repository_name_of(repository, path),
                                     is_folder, deadline,   left_out};
    return history;
}

void file_history_free(struct file_history *history)
{
    repository_free(history->repository);
    left_out_free(history->left_out);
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

bool file_history_why_withheld(struct file_history *history, const char *name, const char **reason,
                               GError **error)
{
    return left_out_why(history->left_out, name, reason, error);
}

struct log *file_history_log(struct file_history *history, guint limit, GError **error)
{
    const struct repository *repository = history->repository;
    if (!history->is_folder)
        return log_follow(repository, history->name, limit, history->deadline, error);
    g_autofree char *count = g_strdup_printf("--max-count=%d", (int)MIN(limit, G_MAXINT));
    return log_read(repository, repository->head, GIT_ARGUMENTS(count, "--no-renames", "-c"),
                    history->name, history->deadline, error);
}

void revision_free(struct revision *revision)
{
    log_free(revision->log);
    g_free(revision->name);
    g_bytes_unref(revision->text);
    g_free(revision->indexed_as);
    g_bytes_unref(revision->decoded);
    g_free(revision);
}

static bool fail_for_time(GError **error)
{
    return history_fail(error, HISTORY_LIMIT, "git log passed its limit of time");
}

/* Sets `*reason` if the file that `commit` has as `name` goes on to a name that is left out. */
static bool check_later_names(struct file_history *history, const char *commit, const char *name,
                              const char **reason, GError **error)
{
    g_autoptr(LaterNames) later = later_names_new(history->repository, history->left_out, commit,
                                                  GIT_ARGUMENTS(history->repository->head),
                                                  GIT_ARGUMENTS(name), history->deadline, error);
    if (later && later_names_withhold(later, name))
        *reason = "that was later changed to one that the index leaves out";
    return later != NULL;
}

/* Leaves `*revision` NULL if the commit has no such file. All old text is read here. */
static bool try_revision(struct file_history *history, const char *commit, const char *name,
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
    const char *withheld = NULL;
    if (!left_out_why(history->left_out, name, &withheld, error) ||
        (!withheld && !check_later_names(history, commit, name, &withheld, error)))
        return false;
    g_autoptr(Log) log =
        log_read(history->repository, commit, GIT_ARGUMENTS("--max-count=1", "--no-renames"), "",
                 history->deadline, error);
    if (!log)
        return false;
    if (log->commits->count == 0)
        return fail_for_time(error);
    *revision = g_new(struct revision, 1);
    **revision =
        (struct revision){log, log_commit(log, 0), g_strdup(name), withheld,
                          .text = withheld ? g_bytes_new_static("", 0) : g_bytes_ref(text)};
    log = NULL;
    return true;
}

/* Whether a file has taken the present name since `commit`, which may then have another by it. */
static bool is_name_reused(const struct file_history *history, const char *commit)
{
    g_autofree char *range = g_strconcat(commit, "..", history->repository->head, NULL);
    int64_t deadline = g_get_monotonic_time() + RENAME_CHECK_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(Log) log = log_read(history->repository, range, GIT_ARGUMENTS("--no-renames", "-c"),
                                  history->name, MIN(deadline, history->deadline), NULL);
    for (size_t i = 0; log && i < log->changes->count; i++)
        if (strchr(log->changes->items[i].statuses, 'A'))
            return true;
    return false;
}

/* Sets `*change` to what a file's log has for the commit `id`, if it has anything. */
static bool find_change(const struct log *log, const char *id, struct change *change)
{
    for (guint i = 0; i < log->commits->count; i++) {
        if (strcmp(log_commit(log, i)->id, id) == 0) {
            *change = *log_change(log, log_commit(log, i), 0);
            return true;
        }
    }
    return false;
}

/* For a commit that did not change the file. Of its names, takes the one whose last change before
 * that commit is in its log; failing that, the latest one that the commit has. */
static bool try_each_name(struct file_history *history, const struct log *log, const char *id,
                          struct revision **revision, GError **error)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < log->changes->count; i++) {
        const char *name = log->changes->items[i].name;
        if (!g_hash_table_add(tried, (char *)name))
            continue;
        g_autoptr(Revision) candidate = NULL;
        if (!try_revision(history, id, name, &candidate, error))
            return false;
        if (!candidate)
            continue;
        g_autoptr(Log) last =
            log_read(history->repository, id, GIT_ARGUMENTS("--max-count=1", "--no-renames"), name,
                     history->deadline, error);
        if (!last)
            return false;
        struct change change;
        bool is_ours = last->commits->count && find_change(log, log_commit(last, 0)->id, &change) &&
                       !change.is_of_earlier_file && strcmp(change.name, name) == 0;
        if (is_ours)
            g_clear_pointer(revision, revision_free);
        if (!*revision)
            *revision = g_steal_pointer(&candidate);
        if (is_ours)
            break;
    }
    return true;
}

/* Replaces `*revision`, which may be NULL, if the log knows better. */
static bool try_old_names(struct file_history *history, const char *id, struct revision **revision,
                          GError **error)
{
    g_autoptr(Log) log = file_history_log(history, G_MAXUINT, error);
    if (!log)
        return false;
    struct change change;
    bool is_in_log = find_change(log, id, &change) && change.status != 'D';
    g_autoptr(Revision) found = NULL;
    if (is_in_log ? !try_revision(history, id, change.name, &found, error)
                  : !try_each_name(history, log, id, &found, error))
        return false;
    if (found) {
        g_clear_pointer(revision, revision_free);
        *revision = g_steal_pointer(&found);
    }
    return *revision || !log->is_cut_short || fail_for_time(error);
}

struct revision *file_history_revision_or_withheld(struct file_history *history, const char *id,
                                                   GError **error)
{
    if (history->is_folder) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "only a file has revisions, not a folder");
        return NULL;
    }
    g_autofree char *commit = repository_resolve(history->repository, id, history->deadline, error);
    g_autoptr(Revision) revision = NULL;
    if (!commit || !try_revision(history, commit, history->name, &revision, error) ||
        ((!revision || is_name_reused(history, commit)) &&
         !try_old_names(history, commit, &revision, error)))
        return NULL;
    if (!revision)
        g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT, "commit %.10s does not have this file",
                    commit);
    return g_steal_pointer(&revision);
}

struct revision *file_history_revision(struct file_history *history, const char *id, GError **error)
{
    g_autoptr(Revision) revision = file_history_revision_or_withheld(history, id, error);
    if (!revision || !revision->withheld)
        return g_steal_pointer(&revision);
    g_set_error(error, HISTORY_ERROR, HISTORY_WITHHELD,
                "the text at commit %.10s is withheld: the file then had a name %s",
                revision->commit->id, revision->withheld);
    return NULL;
}

bool file_history_revision_before(struct file_history *history, const struct revision *later,
                                  struct revision **earlier, GError **error)
{
    *earlier = NULL;
    g_auto(GStrv) parents = g_strsplit(later->commit->parents, " ", -1);
    for (char **parent = parents; *parent && !*earlier; parent++) {
        g_autofree char *old_name = NULL;
        if (!try_revision(history, *parent, later->name, earlier, error) ||
            (!*earlier && !rename_source(history->repository, *parent, later->commit->id,
                                         later->name, history->deadline, &old_name, error)) ||
            (old_name && !try_revision(history, *parent, old_name, earlier, error)))
            return false;
    }
    return true;
}

bool file_history_encoding(struct snapshot *snapshot, const char *path, const char **name,
                           GError **error)
{
    struct encoding declared;
    bool ok = query_encoding(snapshot, path, &declared, error);
    snapshot_pause(snapshot); /* git may run next */
    *name = declared.is_gits ? NULL : declared.name;
    return ok;
}

struct blame *file_history_blame(struct file_history *history, const struct revision *revision,
                                 struct slice text, GError **error)
{
    const struct repository *repository = history->repository;
    g_autofree char *path = file_history_path_of(history, history->name);
    const char *encoding;
    if (!file_history_encoding(history->snapshot, path, &encoding, error))
        return NULL;
    return blame_new(repository, revision ? revision->commit->id : repository->head,
                     revision ? revision->name : history->name, encoding, text, history->deadline,
                     error);
}
