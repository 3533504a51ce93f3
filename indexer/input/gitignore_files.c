#include "input/gitignore_files.h"

#include "git/repository.h"
#include "input/ignore.h"
#include "util/lines.h"
#include "util/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The rules that count in one folder, which overrule those of `outer`. */
struct level {
    const struct level *outer;
    const char *folder; /* absolute */
    struct ignore_list *rules;
};

struct ignored_listing {
    const char *folder, *prefix;
    GHashTable *paths;
};

/* The text of `name` in `folder`, which is empty if there is no such file. NULL is failure. */
static char *read_if_present(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    struct stat status;
    if (stat(path, &status) == 0 ? !S_ISREG(status.st_mode) : errno == ENOENT || errno == ENOTDIR)
        return g_strdup("");
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "%s cannot be read", path);
    return text;
}

static bool add_rules(struct ignore_list *rules, const char *folder, const char *name,
                      GError **error)
{
    g_autofree char *text = read_if_present(folder, name, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit_set(text + bom_length(slice_of(text)), "\r\n", -1);
    for (char **line = lines; *line; line++)
        ignore_list_add(rules, *line);
    return true;
}

/* The rules that are in no .gitignore. A submodule or a linked worktree keeps them elsewhere. */
static bool add_repository_rules(struct ignore_list *rules, const char *top, GError **error)
{
    g_autofree char *settings =
        repository_find_settings(top, "excludesfile|\\[include|ignorecase(?!\\s*=\\s*false)");
    if (settings)
        return fail(error, ERROR_FAILED, "%s may have settings that only git can apply", settings);
    g_autofree char *common = repository_common_folder(top);
    g_autofree char *user = git_user_folder();
    return (!user || access(user, X_OK) != 0 || add_rules(rules, user, "git/ignore", error)) &&
           add_rules(rules, common, "info/exclude", error);
}

static bool is_ignored(const struct level *level, const char *path, bool is_folder)
{
    for (; level; level = level->outer) {
        const struct ignore_rule *rule =
            ignore_list_last_match(level->rules, path_inside(level->folder, path), is_folder);
        if (rule)
            return !rule->is_negated;
    }
    return false;
}

/* Above the listing's folder, it only goes down towards that. */
static bool list_folder(const struct ignored_listing *listing, const struct level *outer,
                        const char *folder, GError **error)
{
    struct level level = {outer, folder, ignore_list_new()};
    bool ok = add_rules(level.rules, folder, ".gitignore", error);
    const char *rest = path_inside(folder, listing->folder);
    bool is_above = rest && *rest;
    if (ok && is_above) {
        g_autofree char *next =
            g_strndup(listing->folder, (size_t)(rest - listing->folder) + strcspn(rest, "/"));
        ok = list_folder(listing, &level, next, error);
    }
    g_autoptr(GDir) entries = is_above ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; ok && entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (is_ignored(&level, path, is_folder))
            g_hash_table_add(listing->paths, g_strconcat(listing->prefix,
                                                         path_inside(listing->folder, path), NULL));
        else if (is_folder && strcmp(name, ".git") != 0 && access(path, X_OK) == 0 &&
                 !repository_starts_at(path))
            ok = list_folder(listing, &level, path, error);
    }
    ignore_list_free(level.rules);
    return ok;
}

bool gitignore_files_list(const char *top, const char *folder, const char *prefix,
                          GHashTable *paths, GError **error)
{
    struct level repository = {NULL, top, ignore_list_new()};
    bool ok =
        add_repository_rules(repository.rules, top, error) &&
        list_folder(&(struct ignored_listing){folder, prefix, paths}, &repository, top, error);
    ignore_list_free(repository.rules);
    return ok;
}
