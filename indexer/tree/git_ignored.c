#include "tree/git_ignored.h"

#include <string.h>

bool git_is_in_work_tree(const char *folder)
{
    g_autofree char *above = g_strdup(folder);
    for (char *end = above + strlen(above); end; end = strrchr(above, '/')) {
        *end = 0;
        g_autofree char *marker = g_strconcat(above, "/.git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

/* A hook that runs us would otherwise lend git its own repository. */
static char **git_environment(void)
{
    static const char *const unset[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(unset); i++)
        environment = g_environ_unsetenv(environment, unset[i]);
    return environment;
}

/* The standard output of git with `arguments`, which the caller owns; NULL on failure. */
static char *run_git(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* The monitor is a program that the repository names. */
    g_strv_builder_add_many(builder, "git", "-c", "core.fsmonitor=false", "-c",
                            "core.quotePath=true", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = git_environment();
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(folder, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, error))
        return NULL;
    if (g_spawn_check_wait_status(status, NULL))
        return g_steal_pointer(&output);
    complaint[strcspn(complaint, "\n")] = 0;
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "git says: %s", complaint);
    return NULL;
}

bool git_list_ignored(const char *folder, const char *prefix, const char *const *only,
                      GHashTable *paths, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--literal-pathspecs", "ls-files", "--others", "--ignored",
                            "--exclude-standard", only ? "--" : "--directory", NULL);
    if (only)
        g_strv_builder_addv(builder, (const char **)only);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *output = run_git(folder, (const char *const *)arguments, error);
    if (!output)
        return false;
    char *rest = NULL;
    for (char *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        /* Git quotes an unusual name as C would. */
        bool is_quoted = line[0] == '"';
        line[strlen(line) - is_quoted] = 0;
        g_autofree char *path = is_quoted ? g_strcompress(line + 1) : g_strdup(line);
        if (g_str_has_suffix(path, "/"))
            path[strlen(path) - 1] = 0;
        g_hash_table_add(paths, g_strconcat(prefix, path, NULL));
    }
    return true;
}

char *git_explain_ignored(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const char *const arguments[] = {"check-ignore", "--verbose", "--", path, NULL};
    g_autofree char *output = run_git(folder, arguments, NULL);
    if (!output)
        return g_strdup("an ignore rule of git's");
    output[strcspn(output, "\t")] = 0;
    return g_strdup_printf("git's ignore rule %s", output);
}
