#include "clang/pool.h"

#include "base/bytes.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKER_NAME "sextant-clang"

enum { WATCH_MS = 100, READ_BYTES = 1 << 16 };

struct worker {
    GPid pid; /* 0 while idle */
    int output;
    size_t index;
    int64_t deadline;
    byte_vector report;
};

static char *worker_path(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_build_filename(folder, WORKER_NAME, NULL);
}

char *pool_version(GError **error)
{
    g_autofree char *program = worker_path();
    g_autofree char *version = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char *[]){program, "--version", NULL}, NULL, G_SPAWN_DEFAULT, NULL,
                      NULL, &version, &complaint, &status, NULL)) {
        g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                    WORKER_NAME " is not installed; it is built where libclang-dev is");
        return NULL;
    }
    if (status == 0)
        return g_strstrip(g_steal_pointer(&version));
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED, "libclang cannot be loaded: %s",
                g_strstrip(complaint));
    return NULL;
}

/* A worker ends with its parent, and leaves no core file in the user's tree. */
static void prepare_child(void *data)
{
    (void)data;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool start(struct worker *worker, const struct pool_plan *plan, size_t index, GError **error)
{
    const struct compile_command *command = plan->commands[index];
    g_autofree char *program = worker_path();
    g_autofree char *source = g_canonicalize_filename(command->path, plan->root);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, plan->root, source, NULL);
    g_strv_builder_addv(builder, (const char **)command->flags);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    worker->index = index;
    worker->report.count = 0;
    worker->deadline = g_get_monotonic_time() + plan->seconds * G_USEC_PER_SEC;
    return g_spawn_async_with_pipes_and_fds("/", (const char *const *)argv, NULL,
                                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                                            prepare_child, NULL, plan->converted_texts, -1, -1,
                                            NULL, NULL, 0, &worker->pid, NULL, &worker->output,
                                            NULL, error);
}

/* Gives the status from waitpid. */
static int reap(struct worker *worker, bool must_kill)
{
    int status = 0;
    if (must_kill)
        kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->output);
    worker->pid = 0;
    return status;
}

/* Resident bytes: a limit on addresses would count libclang's own hundred megabytes. */
static int64_t memory_of(const struct worker *worker)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", worker->pid);
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static char *passed_limit(const struct worker *worker, const struct pool_plan *plan)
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
    return status ? g_strdup("libclang cannot parse it with these flags") : NULL;
}

/* Whether the output goes on. */
static bool read_some(struct worker *worker)
{
    byte_vector *report = &worker->report;
    vector_reserve(report, report->count + READ_BYTES);
    ssize_t count = read(worker->output, report->items + report->count, READ_BYTES);
    report->count += (size_t)MAX(count, 0);
    return count > 0 || (count < 0 && errno == EINTR);
}

static bool attend(struct worker *worker, const struct pool_plan *plan, bool is_ready,
                   GError **error)
{
    g_autofree char *failure = is_ready ? NULL : passed_limit(worker, plan);
    if (is_ready ? read_some(worker) : !failure)
        return true;
    int status = reap(worker, !is_ready);
    if (is_ready)
        failure = describe_end(status);
    int signal = is_ready && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    struct pool_result result = {worker->index, slice_of_bytes(&worker->report), failure,
                                 signal == SIGKILL || signal == SIGTERM || signal == SIGINT};
    return plan->on_result(&result, plan->data, error);
}

/* A command that is too long to start is that unit's failure. */
static bool start_or_report(struct worker *worker, const struct pool_plan *plan, size_t index,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (start(worker, plan, index, &cause))
        return true;
    worker->pid = 0;
    struct pool_result result = {.index = index, .failure = cause->message, .was_killed = true};
    return plan->on_result(&result, plan->data, error);
}

bool pool_run(const struct pool_plan *plan, GError **error)
{
    g_autofree struct worker *workers = g_new0(struct worker, plan->workers);
    g_autofree struct pollfd *outputs = g_new0(struct pollfd, plan->workers);
    bool ok = true;
    size_t next = 0;
    for (bool is_busy = true; ok && is_busy;) {
        is_busy = false;
        for (unsigned i = 0; i < plan->workers; i++) {
            while (ok && !workers[i].pid && next < plan->count)
                ok = start_or_report(&workers[i], plan, next++, error);
            outputs[i] = (struct pollfd){workers[i].pid ? workers[i].output : -1, POLLIN, 0};
            is_busy |= workers[i].pid != 0;
        }
        if (is_busy && poll(outputs, plan->workers, WATCH_MS) < 0)
            continue;
        for (unsigned i = 0; ok && i < plan->workers; i++)
            if (workers[i].pid)
                ok = attend(&workers[i], plan, outputs[i].revents != 0, error);
    }
    for (unsigned i = 0; i < plan->workers; i++) {
        if (workers[i].pid)
            reap(&workers[i], true);
        vector_release(&workers[i].report);
    }
    return ok;
}
