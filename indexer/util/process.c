#include "util/process.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

char *program_find(const char *name, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(self);
    g_autofree char *libexec = g_canonicalize_filename("../libexec/sextant", beside);
    const char *const folders[] = {beside, libexec};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *program = g_build_filename(folders[i], name, NULL);
        if (access(program, F_OK) == 0)
            return g_steal_pointer(&program);
    }
    g_set_error(error, SEXTANT_ERROR, ERROR_FAILED,
                "cannot find %s in %s or %s; it must be installed with sextant", name, beside,
                libexec);
    return NULL;
}

static void read_some(int *pipe, GString *output)
{
    char buffer[1 << 16];
    ssize_t length = read(*pipe, buffer, sizeof buffer);
    if (length > 0) {
        g_string_append_len(output, buffer, length);
    } else if (length == 0 || errno != EINTR) {
        close(*pipe);
        *pipe = -1;
    }
}

void children_read(struct child *children, size_t count, int milliseconds)
{
    size_t total = count * CHILD_PIPES;
    g_autofree struct pollfd *polled = g_new(struct pollfd, total);
    for (size_t i = 0; i < total; i++) {
        const struct child *child = &children[i / CHILD_PIPES];
        polled[i] = (struct pollfd){child->pid ? child->pipes[i % CHILD_PIPES] : -1, POLLIN, 0};
    }
    if (poll(polled, total, milliseconds) <= 0)
        return;
    for (size_t i = 0; i < total; i++) {
        struct child *child = &children[i / CHILD_PIPES];
        if (polled[i].revents)
            read_some(&child->pipes[i % CHILD_PIPES], child->output[i % CHILD_PIPES]);
    }
}

bool child_is_done(const struct child *child)
{
    return child->pipes[CHILD_STDOUT] < 0 && child->pipes[CHILD_STDERR] < 0;
}

int child_reap(struct child *child)
{
    assert(child->pid > 0);
    if (!child_is_done(child))
        kill(child->pid, SIGKILL);
    for (int i = 0; i < CHILD_PIPES; i++)
        if (child->pipes[i] >= 0)
            close(child->pipes[i]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    child->pid = 0;
    return status;
}
