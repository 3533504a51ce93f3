#include "measure/readers/perf_data.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The end of what perf wrote to `messages`, on one line. The caller frees it. */
static char *last_words(int messages)
{
    enum { SHOWN = 400 };
    char *text = g_malloc0(SHOWN + 1);
    off_t size = lseek(messages, 0, SEEK_END);
    if (pread(messages, text, SHOWN, MAX(size - SHOWN, 0)) < 0)
        *text = '\0';
    return g_strstrip(g_strdelimit(text, "\n", ' '));
}

/* perf itself may take a cut between two records for the end. */
static bool is_truncated(const char *path)
{
    struct {
        uint64_t magic, header_size, attribute_size, attributes_start, attributes_size;
        uint64_t data_start, data_size;
    } header;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    /* A recording that was made through a pipe has only the first two fields. */
    bool is_cut = read(file, &header, sizeof header) == sizeof header &&
                  header.header_size >= sizeof header &&
                  header.data_start + header.data_size > (uint64_t)lseek(file, 0, SEEK_END);
    close(file);
    return is_cut;
}

/* Apart from the samples, since the header quotes a command line, whose lines may be anything. */
static void read_header(const char *path, struct samples *samples)
{
    g_autofree char *file = g_strconcat("--input=", path, NULL);
    const char *arguments[] = {"perf", "script", file, "--header-only", NULL};
    g_autofree char *header = NULL;
    if (!g_spawn_sync(NULL, (char **)arguments, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &header, NULL,
                      NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(header, "\n", 0);
    for (char **line = lines; *line; line++)
        perf_read_comment(samples, *line);
}

static bool run(const char *path, int messages, struct samples *samples, GError **error)
{
    g_autofree char *file = g_strconcat("--input=", path, NULL);
    const char *arguments[] = {
        "perf", "script", file, "--no-demangle", "--fields=+srcline", "--full-source-path", NULL};
    g_autoptr(GError) failure = NULL;
    GPid pid;
    int text, status = 0;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, -1,
            -1, messages, NULL, NULL, 0, &pid, NULL, &text, NULL, &failure))
        return fail(
            error, ERROR_FAILED,
            "%s is perf's own recording, and perf cannot be run (%s); install it, or import "
            "the output of 'perf script'",
            path, failure->message);
    struct input *input = input_new(text, "perf script");
    perf_read(input, samples);
    bool is_read = input_check(input, &failure);
    input_free(input);
    if (!is_read)
        kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    g_autofree char *words = last_words(messages);
    if (!is_read)
        return fail(error, ERROR_INVALID, "cannot read %s: %s", path, failure->message);
    return (status == 0 && (samples->event || !*words)) ||
           fail(error, ERROR_INVALID, "perf cannot read %s: %s", path, words);
}

bool perf_data_read(const char *path, struct samples *samples, GError **error)
{
    if (is_truncated(path))
        return fail(error, ERROR_INVALID, "%s is truncated: it ends among its samples", path);
    int messages = memfd_create("perf", MFD_CLOEXEC);
    if (messages < 0)
        return fail(error, ERROR_FAILED, "cannot run perf: %s", g_strerror(errno));
    bool ok = run(path, messages, samples, error);
    close(messages);
    if (ok)
        read_header(path, samples);
    return ok;
}
