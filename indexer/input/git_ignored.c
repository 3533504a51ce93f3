#include "input/git_ignored.h"

#include "git/repository.h"
#include "input/gitignore_files.h"
#include "util/path.h"

#include <string.h>

/* A large tree on a cold disk takes far longer than a page may. */
enum { TIME_LIMIT_MINUTES = 10 };

/* The rule by which git ignores `path`, as FILE:LINE:PATTERN; or NULL. */
static char *matching_rule(const char *top, const char *folder, const char *path)
{
    struct git_call call = {
        folder, GIT_ARGUMENTS("--no-literal-pathspecs", "check-ignore", "--verbose", "--", path),
        git_deadline(), .work_tree = top};
    g_autoptr(GBytes) output = git_run(&call, NULL);
    const char *text = output ? git_output(output).data : NULL;
    return text ? g_strndup(text, strcspn(text, "\t")) : NULL;
}

/* Whoever names an ignored folder as the root wants its files. */
static bool is_ignored_root(const char *top, const char *folder)
{
    g_autofree char *rule = strcmp(top, folder) != 0 ? matching_rule(top, folder, ".") : NULL;
    return rule && !strstr(rule, ":!");
}

/* Git only warns of an ignore file that it may not read. The user's own one does not count,
 * since a command run with sudo may keep another user's HOME. */
static bool check_warnings(const char *warnings, GError **error)
{
    g_autoptr(GRegex) pattern = g_regex_new("unable to access '.*(?<!/git/ignore|/git/attributes)':"
                                            " Permission denied",
                                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, warnings, 0, &match))
        return true;
    g_autofree char *warning = g_match_info_fetch(match, 0);
    return fail(error, ERROR_FAILED, "git is %s", warning);
}

/* Git also lists a folder that merely holds nothing but ignored files, followed by those. It is not
 * ignored itself, and a watcher must see what comes into it. */
static void add_paths(struct slice output, const char *prefix, GHashTable *paths)
{
    for (struct slice path; git_next_field(&output, 0, &path);) {
        if (g_str_has_suffix(path.data, "/") && slice_starts_with(output, path))
            continue;
        int length = (int)path.length - g_str_has_suffix(path.data, "/");
        g_hash_table_add(paths, g_strdup_printf("%s%.*s", prefix, length, path.data));
    }
}

bool git_list_ignored(const char *folder, const char *prefix, const char *const *only,
                      GHashTable *paths, char **warning, GError **error)
{
    g_autofree char *top = repository_top_around(folder);
    if (!top || is_ignored_root(top, folder))
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "ls-files", "-z", "--others", "--ignored",
                            "--exclude-standard", only ? "--" : "--directory", NULL);
    if (only)
        g_strv_builder_addv(builder, (const char **)only);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GString) warnings = g_string_new(NULL);
    struct git_call call = {folder, (const char *const *)arguments,
                            g_get_monotonic_time() + TIME_LIMIT_MINUTES * G_TIME_SPAN_MINUTE,
                            .work_tree = top, .warnings = warnings};
    g_autoptr(GError) refusal = NULL;
    g_autoptr(GBytes) output = git_run(&call, &refusal);
    if (git_is_shortage(refusal))
        return fail(error, ERROR_FAILED, "cannot learn what git ignores in %s: %s", top,
                    refusal->message);
    if (!output) {
        refusal->message[strcspn(refusal->message, "\n")] = 0;
        *warning = g_strdup_printf(
            "in %s, files that match an ignore rule are left out even if they are tracked: %s", top,
            refusal->message);
        call.has_empty_index = true;
        output = git_run(&call, NULL);
    }
    if (output)
        add_paths(git_output(output), prefix, paths);
    g_autoptr(GError) problem = NULL;
    if (output ? check_warnings(warnings->str, &problem)
               : gitignore_files_list(top, folder, prefix, paths, &problem))
        return true;
    return fail(error, ERROR_FAILED,
                "cannot learn what git ignores in %s: %s%s%s; let this user run git and read the "
                "repository, or index the ignored files too with --no-gitignore",
                top, output ? "" : refusal->message, output ? "" : ", and ", problem->message);
}

bool git_ignores_below(const char *folder, const char *path, bool *answer, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *warning = NULL;
    const char *inside = path_inside(folder, path);
    bool ok = !inside || !*inside || git_list_ignored(folder, "", NULL, paths, &warning, error);
    *answer = inside && (g_hash_table_contains(paths, inside) || path_is_below_any(paths, inside));
    return ok;
}

char *git_explain_ignored(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *top = repository_top_around(folder);
    g_autofree char *rule = top ? matching_rule(top, folder, path) : NULL;
    return rule ? g_strdup_printf("git's ignore rule %s", rule)
                : g_strdup("an ignore rule of git's");
}
