#include "query/files/left_out.h"

#include "input/excludes.h"
#include "query/files/status.h"
#include "snapshot/files.h"
#include "util/path.h"

#include <errno.h>
#include <sys/stat.h>

/* Whether a pattern, or the rule for dotfiles, leaves out the file or a folder above it. */
static bool is_excluded(const struct settings *settings, const char *root, const char *path)
{
    struct excludes *excludes = excludes_new(settings_list(settings, SETTING_EXCLUDE), root);
    g_autofree char *part = g_strdup(path);
    bool answer = false;
    for (char *end = part + strlen(part); end && !answer; end = strrchr(part, '/')) {
        bool is_folder = *end == '/';
        *end = '\0';
        answer = excludes_match(excludes, part, is_folder) ||
                 (*path_name(part) == '.' && !settings_number(settings, SETTING_DOTFILES));
    }
    excludes_free(excludes);
    return answer;
}

/* For what no pattern names: a private file, a link, a binary. Of a folder that is still there, the
 * index may hold nothing just because a build has left only its own files in it. */
static bool is_skipped_on_disk(struct snapshot *snapshot, const char *path, bool *answer,
                               GError **error)
{
    g_autofree char *part = g_strdup(path);
    *answer = false;
    for (char *end = part + strlen(part); end && !*answer; end = strrchr(part, '/')) {
        *end = '\0';
        bool is_whole = strcmp(part, path) == 0;
        g_autofree char *on_disk = g_build_filename(snapshot_root(snapshot), part, NULL);
        struct stat status;
        if (lstat(on_disk, &status) != 0) {
            *answer = errno != ENOENT && errno != ENOTDIR;
        } else if (!S_ISDIR(status.st_mode)) {
            *answer = is_whole;
        } else if (!is_whole && (~status.st_mode & (S_IROTH | S_IXOTH))) {
            g_autoptr(file_vector) entries = snapshot_folder(snapshot, part, error);
            if (!entries)
                return false;
            *answer = entries->count == 0;
        }
    }
    return true;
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

static bool judge(struct snapshot *snapshot, const struct settings *settings, const char *path,
                  const char **reason, GError **error)
{
    bool is_skipped = false;
    if (is_excluded(settings, snapshot_root(snapshot), path))
        *reason = "that the index's rules exclude";
    else if (settings_text(settings, SETTING_FILES_FROM))
        *reason = "that is not in the index's list of files";
    else if (!is_skipped_on_disk(snapshot, path, &is_skipped, error))
        return false;
    else if (is_skipped)
        *reason = "that the index leaves out";
    return true;
}

bool query_why_left_out(struct snapshot *snapshot, const struct repository *repository,
                        const char *name, int64_t deadline, const char **reason, GError **error)
{
    g_autofree char *path = repository_path_of(repository, name);
    *reason = path ? NULL : "outside the source root";
    if (!path)
        return true;
    g_autoptr(file_vector) found = snapshot_file(snapshot, path, error);
    if (!found || found->count > 0) {
        snapshot_pause(snapshot);
        return found != NULL;
    }
    struct settings settings = {0};
    bool ok = snapshot_settings(snapshot, &settings, error) &&
              judge(snapshot, &settings, path, reason, error);
    snapshot_pause(snapshot);
    bool is_by_git = false;
    if (ok && !*reason && settings_number(&settings, SETTING_GITIGNORE))
        ok = is_ignored(repository, name, deadline, &is_by_git, error);
    if (is_by_git)
        *reason = "that git ignores";
    settings_clear(&settings);
    return ok;
}
