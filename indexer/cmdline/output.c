#include "cmdline/output.h"

#include "util/visible.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { WRITE_SIZE = 64 * 1024 };

static const char *const style_codes[] = {
    [STYLE_PATH] = "\033[1;35m",
    [STYLE_LINE_NUMBER] = "\033[32m",
    [STYLE_MATCH] = "\033[1;31m",
    [STYLE_NOTE] = "\033[36m",
};

static bool colour_is_wanted(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void output_open(struct output *output)
{
    signal(SIGPIPE, SIG_IGN);
    bool is_terminal = isatty(STDOUT_FILENO);
    *output = (struct output){
        .text = g_string_new(NULL),
        .is_terminal = is_terminal,
        .has_colour = is_terminal && colour_is_wanted(),
    };
}

enum exit_status output_close(struct output *output, enum exit_status status)
{
    if (status != EXIT_TROUBLE && !output_flush(output) && output->failure != EPIPE) {
        message_print("cannot write the output: %s", g_strerror(output->failure));
        status = EXIT_TROUBLE;
    }
    g_string_free(g_steal_pointer(&output->text), TRUE);
    return status;
}

bool output_is_full(const struct output *output)
{
    return !output->is_kept && output->text->len >= WRITE_SIZE;
}

bool output_flush(struct output *output)
{
    if (output->is_kept)
        return true;
    for (size_t done = 0; done < output->text->len && !output->failure;) {
        ssize_t written = write(STDOUT_FILENO, output->text->str + done, output->text->len - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* whoever shares the pipe made it non-blocking */
            g_poll(&(GPollFD){.fd = STDOUT_FILENO, .events = G_IO_OUT}, 1, -1);
        else if (errno != EINTR)
            output->failure = errno;
    }
    g_string_truncate(output->text, 0);
    return !output->failure;
}

void output_append(struct output *output, enum style style, struct slice text)
{
    if (!output->is_terminal) {
        append_slice(output->text, text);
        return;
    }
    bool is_styled = output->has_colour && style != STYLE_PLAIN;
    if (is_styled)
        g_string_append(output->text, style_codes[style]);
    visible_append(output->text, text);
    if (is_styled)
        g_string_append(output->text, "\033[0m");
}

static int append_dumped(const char *bytes, size_t length, void *text)
{
    g_string_append_len(text, bytes, (gssize)length);
    return 0;
}

void append_json_text(GString *text, json_t *value, size_t flags)
{
    json_dump_callback(value, append_dumped, text, JSON_COMPACT | JSON_ENCODE_ANY | flags);
    json_decref(value);
}

void output_append_json(struct output *output, json_t *value)
{
    /* JSON escapes C0 controls only, and a terminal obeys others too. */
    append_json_text(output->text, value, output->is_terminal ? JSON_ENSURE_ASCII : 0);
    g_string_append_c(output->text, '\n');
}
