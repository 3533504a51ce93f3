#include "extract/clang/pool.h"

#include "extract/clang/report.h"
#include "util/process.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKER_NAME "sextant-clang"

enum { WATCH_MS = 100 };

struct clang_worker {
    struct child *child;
    size_t index;
    int64_t deadline;
};

char *pool_version(GError **error)
{
    g_autofree char *program = program_find(WORKER_NAME, NULL);
    if (!program) {
        g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND,
                    WORKER_NAME " is not installed; it is built where libclang-dev is");
        return NULL;
    }
    g_autofree char *version = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char *[]){program, "--version", NULL}, NULL, G_SPAWN_DEFAULT, NULL,
                      NULL, &version, &complaint, &status, &cause)) {
        bool is_shortage = cause->domain != G_SPAWN_ERROR || cause->code == G_SPAWN_ERROR_FORK ||
                           cause->code == G_SPAWN_ERROR_NOMEM;
        g_set_error(error, SEXTANT_ERROR, is_shortage ? ERROR_FAILED : ERROR_NOT_FOUND,
                    "cannot run " WORKER_NAME ": %s", cause->message);
        return NULL;
    }
    if (status == 0)
        return g_strstrip(g_steal_pointer(&version));
    g_set_error(error, SEXTANT_ERROR, ERROR_NOT_FOUND, "libclang cannot be loaded: %s",
                g_strstrip(complaint));
    return NULL;
}

static bool start(struct clang_worker *worker, const struct pool_plan *plan, size_t index,
                  GError **error)
{
    const struct compile_command *command = plan->commands[index];
    g_autofree char *program = program_find(WORKER_NAME, error);
    if (!program)
        return false;
    g_autofree char *source = g_canonicalize_filename(command->path, plan->root);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, plan->root, source, NULL);
    g_strv_builder_addv(builder, (const char **)command->flags);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    worker->index = index;
    g_string_truncate(worker->child->output[CHILD_STDOUT], 0);
    worker->deadline = g_get_monotonic_time() + plan->seconds * G_USEC_PER_SEC;
    return g_spawn_async_with_pipes_and_fds("/", (const char *const *)argv, NULL,
                                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                                            NULL, NULL, plan->converted_texts, -1, -1, NULL, NULL,
                                            0, &worker->child->pid, NULL,
                                            &worker->child->pipes[CHILD_STDOUT], NULL, error);
}

/* Resident bytes: a limit on addresses would count libclang's own hundred megabytes. */
static int64_t memory_of(const struct clang_worker *worker)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", worker->child->pid);
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static char *passed_limit(const struct clang_worker *worker, const struct pool_plan *plan)
{
    if (g_get_monotonic_time() > worker->deadline)
        return g_strdup_printf("it passed the time limit of %" PRId64 " s", plan->seconds);
    if (memory_of(worker) > plan->bytes)
        return g_strdup_printf("it passed the memory limit of %" PRId64 " MB", plan->bytes >> 20);
    return NULL;
}

static char *describe_end(int status)
{
    if (WIFSIGNALED(status))
        return g_strdup_printf("its worker ended with signal %d (%s)", WTERMSIG(status),
                               g_strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == EXIT_UNPARSED)
        return g_strdup("libclang cannot parse it with these flags");
    return status ? g_strdup_printf("its worker ended with status %d", WEXITSTATUS(status)) : NULL;
}

/* Only a crash is sure to come again. Short of memory or threads, a worker aborts, is killed, or
 * cannot load libclang. */
static bool is_transient(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status) != EXIT_UNPARSED;
    return WTERMSIG(status) != SIGSEGV && WTERMSIG(status) != SIGILL && WTERMSIG(status) != SIGFPE;
}

static bool attend(struct clang_worker *worker, const struct pool_plan *plan, GError **error)
{
    bool is_done = child_is_done(worker->child);
    g_autofree char *failure = is_done ? NULL : passed_limit(worker, plan);
    if (!is_done && !failure)
        return true;
    int status = child_reap(worker->child);
    if (is_done)
        failure = describe_end(status);
    const GString *report = worker->child->output[CHILD_STDOUT];
    struct pool_result result = {
        worker->index, {report->str, report->len}, failure, is_done && is_transient(status)};
    return plan->on_result(&result, plan->data, error);
}

/* A command that is too long to start is that unit's failure. */
static bool start_or_report(struct clang_worker *worker, const struct pool_plan *plan, size_t index,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (start(worker, plan, index, &cause))
        return true;
    worker->child->pid = 0;
    struct pool_result result = {.index = index, .failure = cause->message, .is_transient = true};
    return plan->on_result(&result, plan->data, error);
}

bool pool_run(const struct pool_plan *plan, GError **error)
{
    g_autofree struct clang_worker *workers = g_new0(struct clang_worker, plan->workers);
    g_autofree struct child *children = g_new(struct child, plan->workers);
    for (unsigned i = 0; i < plan->workers; i++) {
        children[i] = (struct child){.pipes = {-1, -1}, .output = {g_string_new(NULL)}};
        workers[i].child = &children[i];
    }
    bool ok = true;
    size_t next = 0;
    int64_t next_check = 0;
    for (bool is_busy = true; ok && is_busy;) {
        is_busy = false;
        for (unsigned i = 0; i < plan->workers; i++) {
            while (ok && !children[i].pid && next < plan->count)
                ok = start_or_report(&workers[i], plan, next++, error);
            is_busy |= children[i].pid != 0;
        }
        children_read(children, plan->workers, is_busy ? WATCH_MS : 0);
        /* A report comes in many pieces, and reading /proc for each would be wasteful. */
        bool checks = g_get_monotonic_time() >= next_check;
        next_check =
            checks ? g_get_monotonic_time() + WATCH_MS * G_TIME_SPAN_MILLISECOND : next_check;
        for (unsigned i = 0; ok && i < plan->workers; i++)
            if (children[i].pid && (checks || child_is_done(&children[i])))
                ok = attend(&workers[i], plan, error);
    }
    for (unsigned i = 0; i < plan->workers; i++) {
        if (children[i].pid)
            child_reap(&children[i]);
        g_string_free(children[i].output[CHILD_STDOUT], TRUE);
    }
    return ok;
}
