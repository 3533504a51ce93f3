/* sextant-serve, which `sextant serve` runs: options, start, and the wait for a signal. */
#include "cli/index_location.h"
#include "cli/message.h"
#include "query/query.h"
#include "server.h"

#include <malloc.h>
#include <signal.h>

#define DEFAULT_ADDRESS "127.0.0.1:8080"

struct options {
    char *db, *config, *listen, *base_path;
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

static bool parse_options(struct options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options->db,
         "The index (default: $SEXTANT_DB, else the nearest .sextant/index.db)", "FILE"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &options->config,
         "The settings (default: the nearest sextant.conf)", "FILE"},
        {"listen", 0, 0, G_OPTION_ARG_STRING, &options->listen,
         "Where to listen (default: " DEFAULT_ADDRESS "); port 0 picks a free one", "HOST:PORT"},
        {"base-path", 0, 0, G_OPTION_ARG_STRING, &options->base_path,
         "Serve every page under this prefix", "PATH"},
        {"max-connections", 0, 0, G_OPTION_ARG_INT, &options->limits.connections,
         "Further clients wait (default: 512)", "N"},
        {"idle-timeout", 0, 0, G_OPTION_ARG_INT, &options->limits.idle_seconds,
         "Close a connection that is silent for so long (default: 30)", "SECONDS"},
        {"reply-memory", 0, 0, G_OPTION_ARG_INT, &options->limits.reply_megabytes,
         "Room for large replies that wait for their clients (default: 256)", "MEGABYTES"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Search and browse the index in a web browser.");
    g_option_context_set_description(context,
                                     "Examples:\n"
                                     "  sextant serve\n"
                                     "  sextant serve --listen [::]:8080 --base-path /source\n");
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &problem))
        return fail(error, ERROR_INVALID, "%s; see 'sextant serve --help'", problem->message);
    if (argc > 1)
        return fail(error, ERROR_INVALID, "unexpected '%s'; see 'sextant serve --help'", argv[1]);
    const struct server_limits *limits = &options->limits;
    if (limits->connections < 1 || limits->idle_seconds < 1 || limits->reply_megabytes < 1)
        return fail(error, ERROR_INVALID,
                    "--max-connections, --idle-timeout and --reply-memory must be at least 1");
    return !options->base_path || normalise_base_path(options->base_path, error);
}

static bool read_configuration(struct options *options, GError **error)
{
    configuration_choose(options->config);
    if (!configuration_locate(&options->file, error))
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
    struct query *query = query_new(index_path);
    if (!query_begin(query, &error))
        message_print("warning: %s", error->message);
    query_end(query);
    query_free(query);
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
    g_autofree char *index_path = index_locate(options->db, error);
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

int main(int argc, char **argv)
{
    g_set_prgname("sextant serve");
    /* Left alone, glibc raises both after one large page, and each thread then keeps up to 64 MB.
     */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 20);

    struct options options = {
        .limits = {.connections = 512, .idle_seconds = 30, .reply_megabytes = 256}};
    g_autoptr(GError) error = NULL;
    bool ok = parse_options(&options, argc, argv, &error) && read_configuration(&options, &error) &&
              serve(&options, &error);
    if (!ok)
        message_error(error);
    g_free(options.db);
    g_free(options.config);
    configuration_clear(&options.file);
    g_free(options.listen);
    g_free(options.base_path);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}
