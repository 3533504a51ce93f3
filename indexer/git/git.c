#include "git/git.h"

#include "util/process.h"

#include <sys/wait.h>

#define SHORTAGE "there are too few processes, descriptors or memory to run git: "

enum { TIME_LIMIT_SECONDS = 10, OUTPUT_LIMIT = 64 << 20, COMPLAINT_LIMIT = 1000 };

/* Settings that would run a program, change an answer, or fail it over a missing file or a format
 * that we do not use. The options of each command overrule the rest. */
static const char *const fixed_settings[] = {
    "core.fsmonitor=",          "core.hooksPath=/dev/null",   "core.safecrlf=false",
    "diff.orderFile=/dev/null", "diff.ignoreSubmodules=none", "diff.renameLimit=1000",
    "format.pretty=medium",     "log.date=default",           "log.follow=false",
};

int64_t git_deadline(void)
{
    return g_get_monotonic_time() + TIME_LIMIT_SECONDS * G_TIME_SPAN_SECOND;
}

/* Of git's own variables, only those that say where it and its configuration are stay: a hook
 * that runs us would lend its repository, and others change how paths are read. */
static char **environment_for(const struct git_call *call)
{
    char **environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "GIT_") && !g_str_has_prefix(*name, "GIT_CONFIG_") &&
            strcmp(*name, "GIT_EXEC_PATH") != 0)
            environment = g_environ_unsetenv(environment, *name);
    }
    g_autofree char *above = g_path_get_dirname(call->folder);
    environment = g_environ_setenv(environment, "GIT_CEILING_DIRECTORIES", above, TRUE);
    if (call->work_tree) {
        g_autofree char *repository = g_build_filename(call->work_tree, ".git", NULL);
        environment = g_environ_setenv(environment, "GIT_DIR", repository, TRUE);
        environment = g_environ_setenv(environment, "GIT_WORK_TREE", call->work_tree, TRUE);
    }
    if (call->common_folder)
        environment = g_environ_setenv(environment, "GIT_COMMON_DIR", call->common_folder, TRUE);
    /* Git takes a missing index for an empty one, and no file has the empty name. */
    if (call->has_empty_index)
        environment = g_environ_setenv(environment, "GIT_INDEX_FILE", "", TRUE);
    /* A partial clone must not reach for the network. */
    environment = g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
    environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "", TRUE);
    return g_environ_setenv(environment, "LC_ALL", "C", TRUE);
}

bool git_fail_for_shortage(const char *cause, GError **error)
{
    return history_fail(error, HISTORY_REFUSED, SHORTAGE "%s", cause);
}

bool git_is_shortage(const GError *failure)
{
    return failure && g_str_has_prefix(failure->message, SHORTAGE);
}

static bool fail_to_start(const GError *problem, GError **error)
{
    /* Pipes fail in another domain. */
    if (problem->domain != G_SPAWN_ERROR || problem->code == G_SPAWN_ERROR_FORK ||
        problem->code == G_SPAWN_ERROR_NOMEM)
        return git_fail_for_shortage(problem->message, error);
    return history_fail(error, HISTORY_REFUSED, "git cannot be run: %s", problem->message);
}

/* With `pipes` NULL, git gets the two descriptors instead. */
static bool start(const struct git_call *call, int socket, int complaints, int *pipes, GPid *pid,
                  GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", call->folder, "--literal-pathspecs",
                            "--no-optional-locks", NULL);
    /* Else core.worktree or core.bare would decide which folder the names start from. */
    if (!call->work_tree)
        g_strv_builder_add(builder, "--work-tree=.");
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_settings); i++)
        g_strv_builder_add_many(builder, "-c", fixed_settings[i], NULL);
    g_strv_builder_addv(builder, (const char **)call->arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = environment_for(call);

    g_autoptr(GError) problem = NULL;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    return g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command,
                                            (const char *const *)environment, flags, NULL, NULL,
                                            socket, socket, complaints, NULL, NULL, 0, pid, NULL,
                                            pipes ? &pipes[CHILD_STDOUT] : NULL,
                                            pipes ? &pipes[CHILD_STDERR] : NULL, &problem) ||
           fail_to_start(problem, error);
}

bool git_start(const struct git_call *call, int socket, int complaints, GPid *pid, GError **error)
{
    return start(call, socket, complaints, NULL, pid, error);
}

/* Returns whether both pipes ended within the limits. */
static bool collect(struct child *child, int64_t deadline)
{
    while (!child_is_done(child)) {
        int64_t left_ms = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        if (left_ms <= 0 || child->output[CHILD_STDOUT]->len > OUTPUT_LIMIT)
            return false;
        children_read(child, 1, (int)MIN(left_ms, G_MAXINT));
        g_string_truncate(child->output[CHILD_STDERR], OUTPUT_LIMIT);
    }
    return true;
}

GBytes *git_run(const struct git_call *call, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) complaint = g_string_new(NULL);
    struct child child = {.output = {output, complaint}};
    if (!start(call, -1, -1, child.pipes, &child.pid, error))
        return NULL;
    bool has_ended = collect(&child, call->deadline);
    int status = child_reap(&child);
    status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;

    if (!has_ended && !call->is_cut_short) {
        g_set_error(error, HISTORY_ERROR, HISTORY_LIMIT, "git %s passed its limit of %s",
                    call->arguments[0], output->len > OUTPUT_LIMIT ? "output" : "time");
        return NULL;
    }
    if (has_ended && status != 0 && !(status == 1 && call->may_exit_1)) {
        g_set_error(error, HISTORY_ERROR, HISTORY_REFUSED, "git %s failed: %.*s",
                    call->arguments[0], COMPLAINT_LIMIT,
                    complaint->len ? g_strchomp(complaint->str) : "it gave no reason");
        return NULL;
    }
    if (!has_ended)
        *call->is_cut_short = true;
    if (call->warnings)
        g_string_assign(call->warnings, complaint->str);
    /* Without the buffer's spare room, which a cache would not count. */
    size_t length = output->len;
    char *bytes = g_string_free(g_steal_pointer(&output), FALSE);
    return g_bytes_new_take(g_realloc(bytes, length + 1), length);
}

bool git_next_field(struct slice *rest, char terminator, struct slice *field)
{
    const char *end = memchr(rest->data, terminator, rest->length);
    if (!end)
        return false;
    *field = (struct slice){rest->data, (size_t)(end - rest->data)};
    *rest = (struct slice){end + 1, rest->length - field->length - 1};
    return true;
}

/* As git, and unlike g_get_user_config_dir, this does not ask the user database. */
char *git_user_folder(void)
{
    const char *folder = g_getenv("XDG_CONFIG_HOME");
    if (folder && *folder)
        return g_canonicalize_filename(folder, NULL);
    return g_getenv("HOME") ? g_build_filename("/", g_getenv("HOME"), ".config", NULL) : NULL;
}
