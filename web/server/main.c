/* sextant-serve, which `sextant serve` runs: options, start, and the wait for a signal. */
#include "cmdline/help.h"
#include "config/index_location.h"
#include "snapshot/snapshot.h"
#include "util/message.h"
#include "web/server/server.h"

#include <malloc.h>
#include <signal.h>

#define DEFAULT_ADDRESS "127.0.0.1:8080"

struct options {
    struct index_choice index;
    const char *listen;
    char *base_path;
    struct server_limits limits;
    struct configuration file;
};

/* Drops trailing slashes. What passes needs no escaping, in markup or in a header. */
static bool normalise_base_path(char *path, GError **error)
{
    if (!g_regex_match_simple("^(/[\\w~-][\\w.~-]*)*/*\\z", path, G_REGEX_RAW, 0) ||
        !g_str_is_ascii(path))
        return fail(error, ERROR_INVALID,
                    "bad --base-path '%s': give a path such as /source, of letters, digits and "
                    "-._~",
                    path);
    for (size_t length = strlen(path); length > 0 && path[length - 1] == '/'; length--)
        path[length - 1] = '\0';
    return true;
}

static bool read_options(struct options *options, const struct arguments *arguments, GError **error)
{
    struct server_limits *limits = &options->limits;
    options->index = arguments_index(arguments);
    options->listen = arguments_value(arguments, OPTION_LISTEN);
    options->base_path = g_strdup(arguments_value(arguments, OPTION_BASE_PATH));
    return arguments_number(arguments, OPTION_MAX_CONNECTIONS, 1, G_MAXINT, &limits->connections,
                            error) &&
           arguments_number(arguments, OPTION_IDLE_TIMEOUT, 1, G_MAXINT, &limits->idle_seconds,
                            error) &&
           arguments_number(arguments, OPTION_REPLY_MEMORY, 1, G_MAXINT, &limits->reply_megabytes,
                            error) &&
           (!options->base_path || normalise_base_path(options->base_path, error));
}

static bool read_configuration(struct options *options, GError **error)
{
    if (!configuration_locate(&options->file, options->index, error))
        return false;
    if (options->base_path)
        return true;
    options->base_path = g_strdup(settings_text(&options->file.settings, SETTING_BASE_PATH));
    if (!options->base_path || normalise_base_path(options->base_path, error))
        return true;
    configuration_blame(&options->file, SETTING_BASE_PATH, error);
    return false;
}

static bool start_listening(struct listener *listener, const struct options *options,
                            GError **error)
{
    const char *configured = settings_text(&options->file.settings, SETTING_LISTEN);
    if (options->listen || !configured)
        return listener_open(listener, options->listen ? options->listen : DEFAULT_ADDRESS, error);
    if (!configuration_permits(&options->file, SETTING_LISTEN, error))
        return false;
    if (listener_open(listener, configured, error))
        return true;
    configuration_blame(&options->file, SETTING_LISTEN, error);
    return false;
}

/* Not fatal: the first run of the indexer may still be under way. */
static void warn_if_unreadable(const char *index_path)
{
    g_autoptr(GError) error = NULL;
    struct snapshot *snapshot = snapshot_new(index_path);
    if (!snapshot_begin(snapshot, false, &error))
        message_print("warning: %s", error->message);

    snapshot_free(snapshot);
}

static bool serve_until_signal(const struct listener *listener, const char *index_path,
                               const char *base_path, const struct server_limits *limits,
                               GError **error)
{
    /* Blocked before any thread starts, so that only sigwait sees them. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    struct server *server = server_start(listener, index_path, base_path, limits, error);
    if (!server)
        return false;
    g_autofree char *url = listener_url(listener, base_path);
    g_print("Serving at %s/\n", url);

    int received = 0;
    sigwait(&endings, &received);
    server_stop(server);
    return true;
}

static bool serve(const struct options *options, GError **error)
{
    g_autofree char *index_path = index_locate(options->index, error);
    struct listener listener = {0};
    if (!index_path || !start_listening(&listener, options, error))
        return false;

    if (!options->listen && !settings_text(&options->file.settings, SETTING_LISTEN))
        listener.guarded_index = index_path;
    warn_if_unreadable(index_path);
    bool ok =
        serve_until_signal(&listener, index_path, options->base_path ? options->base_path : "",
                           &options->limits, error);
    listener_clear(&listener);
    return ok;
}

static enum exit_status run(const struct command *command G_GNUC_UNUSED,
                            const struct arguments *arguments)
{
    struct options options = {
        .limits = {.connections = 512, .idle_seconds = 30, .reply_megabytes = 256}};
    g_autoptr(GError) error = NULL;
    bool ok = read_options(&options, arguments, &error) && read_configuration(&options, &error) &&
              serve(&options, &error);
    configuration_clear(&options.file);
    g_free(options.base_path);
    return ok ? EXIT_DONE : message_error(error);
}

int main(int argc, char **argv)
{
    /* Else glibc raises both after one large page, and each thread then keeps up to 64 MB. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    return help_or_run(&serve_command, argc, argv, run);
}
