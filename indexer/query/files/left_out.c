#include "query/files/left_out.h"

#include "input/excludes.h"
#include "input/walk.h"
#include "query/files/status.h"
#include "snapshot/files.h"
#include "util/permissions.h"

#include <errno.h>
#include <sys/stat.h>

struct left_out {
    struct snapshot *snapshot;
    const struct repository *repository;
    struct settings settings;
    struct excludes *excludes;
    GHashTable *reasons; /* by name */
};

struct left_out *left_out_new(struct snapshot *snapshot, const struct repository *repository,
                              GError **error)
{
    struct left_out *rules = g_new(struct left_out, 1);
    *rules =
        (struct left_out){snapshot, repository,
                          .reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    bool ok = snapshot_settings(snapshot, &rules->settings, error);
    snapshot_pause(snapshot);
    rules->excludes =
        excludes_new(settings_list(&rules->settings, SETTING_EXCLUDE), snapshot_root(snapshot),
                     !settings_number(&rules->settings, SETTING_DOTFILES));
    if (!ok)
        g_clear_pointer(&rules, left_out_free);
    return rules;
}

void left_out_free(struct left_out *rules)
{
    excludes_free(rules->excludes);
    settings_clear(&rules->settings);
    g_hash_table_unref(rules->reasons);
    g_free(rules);
}

/* As if it were not tracked: a secret is often ignored by the commit that moves it away. */
static bool is_ignored(const struct repository *repository, const char *name, int64_t deadline,
                       bool *answer, GError **error)
{
    g_autofree char *plain = g_strconcat("./", name, NULL); /* a colon would start magic */
    struct git_call call = {
        repository->top,
        GIT_ARGUMENTS("--no-literal-pathspecs", "check-ignore", "--no-index", "--", plain),
        deadline, .may_exit_1 = true};
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) output = git_run(&call, &problem);
    /* Git will not judge a name that now leads through a link. */
    *answer = !output || git_output(output).length > 0;
    if (!g_error_matches(problem, HISTORY_ERROR, HISTORY_LIMIT))
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

/* For a file that the index does not hold. */
static bool judge_missing(struct left_out *rules, const char *name, const char *path,
                          const char **reason, GError **error)
{
    g_autofree char *on_disk = g_build_filename(snapshot_root(rules->snapshot), path, NULL);
    const char *index = store_path(snapshot_store(rules->snapshot));
    *reason = excludes_cover(rules->excludes, path) ? "that the index's rules exclude"
              : path_is_private(on_disk, index)     ? "that the index leaves out as private"
                                                    : NULL;
    if (*reason)
        return true;
    /* With a time limit of its own: a log that has used up the page's should still be shown. */
    bool is_by_git = false;
    if (settings_number(&rules->settings, SETTING_GITIGNORE) &&
        !is_ignored(rules->repository, name, git_deadline(), &is_by_git, error))
        return false;
    /* An ignored file that exists is taken for one that the build now generates. */
    struct stat status;
    bool exists = lstat(on_disk, &status) == 0 && !S_ISDIR(status.st_mode);
    if (is_by_git && !exists)
        *reason = "that git ignores";
    else if (!is_by_git && exists && !settings_text(&rules->settings, SETTING_FILES_FROM))
        *reason = "that the index leaves out";
    return true;
}

bool left_out_why(struct left_out *rules, const char *name, const char **reason, GError **error)
{
    if (g_hash_table_lookup_extended(rules->reasons, name, NULL, (void **)reason))
        return true;
    g_autofree char *path = repository_path_of(rules->repository, name);
    *reason = path ? NULL : "outside the source root";
    if (!path)
        return true;
    g_autoptr(file_vector) found = snapshot_file(rules->snapshot, path, error);
    snapshot_pause(rules->snapshot);
    if (!found || (found->count == 0 && !judge_missing(rules, name, path, reason, error)))
        return false;
    g_hash_table_insert(rules->reasons, g_strdup(name), (char *)*reason);
    return true;
}

static bool may_be_named(const struct file_problem *skipped)
{
    return strcmp(skipped->reason, PROBLEM_PRIVATE) != 0 &&
           strcmp(skipped->reason, g_strerror(EACCES)) != 0;
}

bool left_out_standing(struct left_out *rules, const char *name, enum standing *standing,
                       GError **error)
{
    const char *reason;
    g_autofree char *path = repository_path_of(rules->repository, name);
    *standing = STANDING_LEFT_OUT;
    if (!path || !left_out_why(rules, name, &reason, error))
        return !path;
    g_autoptr(file_vector) found = snapshot_file(rules->snapshot, path, error);
    g_autoptr(file_problem_vector) skipped =
        found ? store_skipped(snapshot_store(rules->snapshot), slice_of(path),
                              (struct slice){path, strlen(path) + 1}, error)
              : NULL;
    snapshot_pause(rules->snapshot);
    if (!skipped)
        return false;
    g_autofree char *on_disk = g_build_filename(snapshot_root(rules->snapshot), path, NULL);
    if (found->count)
        *standing = STANDING_INDEXED;
    else if (skipped->count)
        *standing = may_be_named(skipped->items) ? STANDING_SKIPPED : STANDING_LEFT_OUT;
    else if (!reason && !g_file_test(on_disk, G_FILE_TEST_IS_REGULAR) &&
             !settings_text(&rules->settings, SETTING_FILES_FROM))
        *standing = STANDING_GONE;
    return true;
}

file_problem_vector *query_skipped_in(struct snapshot *snapshot, const char *folder,
                                      const file_vector *entries, GError **error)
{
    g_autoptr(GString) end = end_of_prefix(folder);
    g_autoptr(file_problem_vector) below =
        store_skipped(snapshot_store(snapshot), slice_of(folder), slice_of_string(end), error);
    if (!below)
        return NULL;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    VECTOR_FOREACH (const struct indexed_file, entry, entries)
        g_hash_table_add(listed, (char *)entry->path);
    file_problem_vector *named = file_problem_vector_new();
    VECTOR_FOREACH (struct file_problem, file, below) {
        size_t length = strlen(folder) + strcspn(file->path + strlen(folder), "/");
        g_autofree char *entry = g_strndup(file->path, length + 1);
        if (g_hash_table_contains(listed, entry) || !may_be_named(file))
            continue;
        *vector_push(named) = *file;
        *file = (struct file_problem){0};
    }
    return named;
}
