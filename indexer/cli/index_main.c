/* The program `sextant-index`, which `sextant index` and `sextant merge` become. */
#include "cli/commands/index_options.h"
#include "cli/progress_bar.h"
#include "cmdline/help.h"
#include "config/index_location.h"
#include "input/path_list.h"
#include "update/merge/merge.h"
#include "update/watch/watch.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

struct display {
    struct progress_bar bar;
    bool is_quiet;
    bool is_watching; /* the first run is over */
    const char *index_path;
    const char *verb; /* what the summary starts with */
};

static void show_progress(const struct update_progress *progress, void *data)
{
    struct display *display = data;
    if (!display->is_quiet && !display->is_watching)
        progress_bar_draw(&display->bar, progress);
}

static void show_warning(const char *message, bool is_new, void *data)
{
    struct display *display = data;
    progress_bar_erase(&display->bar);
    if (is_new || !(display->is_quiet || display->is_watching))
        message_print("%s", message);
}

static void show_problem(const struct file_problem *problem, bool is_new, void *display)
{
    g_autofree char *message =
        g_strdup_printf("%s %s: %s", problem->skipped ? "skipped" : "indexed only part of",
                        problem->path, problem->reason);
    show_warning(message, is_new, display);
}

static void show_summary(const struct index_status *status, void *data)
{
    struct display *display = data;
    progress_bar_erase(&display->bar);
    if (display->is_quiet)
        return;
    const struct run_report *run = &status->last_run;
    g_autofree char *size = g_format_size((guint64)status->index_bytes);
    g_autofree char *revisions =
        status->revisions ? g_strdup_printf(", with %" PRId64 " revision%s", status->revisions,
                                            message_plural(status->revisions))
                          : NULL;
    message_print("%s %" PRId64 " file%s, %" PRId64 " line%s in %.1f s (%" PRId64 " added, %" PRId64
                  " changed, %" PRId64 " removed, %" PRId64 " skipped); %s is %s%s",
                  display->verb, status->files, message_plural(status->files), status->lines,
                  message_plural(status->lines), (double)run->duration_ms / 1000, run->added,
                  run->changed, run->removed, status->skipped, display->index_path, size,
                  revisions ? revisions : "");
}

static void show_watched_run(const struct index_status *status, void *data)
{
    struct display *display = data;
    show_summary(status, display);
    if (!display->is_quiet && !display->is_watching)
        message_print("watching for changes");
    display->is_watching = true;
}

static bool update(const struct arguments *arguments, const struct update_location *location,
                   struct update_request request, GError **error)
{
    struct display display = {progress_bar_new(), arguments_have(arguments, OPTION_QUIET),
                              .index_path = location->index_path, .verb = "indexed"};
    const char *list = arguments_value(arguments, OPTION_FILES_FROM);
    g_auto(GStrv) files = list ? path_list_read(list, error) : NULL;
    if (list && !files)
        return false;
    request.files = (const char *const *)files;
    request.index_path = location->index_path;
    request.root = location->root;
    request.default_root = location->default_root;
    request.default_root_is_guess = location->default_root_is_guess;
    request.root_is_found = location->root_is_found;
    request.configuration = &location->configuration;
    request.data = &display;

    struct index_status status;
    bool ok = false;
    if (arguments_have(arguments, OPTION_WATCH))
        update_watch(&request, show_watched_run, error);
    else if ((ok = update_run(&request, &status, error)))
        show_summary(&status, &display);
    progress_bar_erase(&display.bar);
    return ok;
}

static bool read_shard(const struct arguments *arguments, struct shard_place *place, GError **error)
{
    const char *text = arguments_value(arguments, OPTION_SHARD);
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 number, count;
    if (!parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 1, SHARDS_MAX, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return fail(error, ERROR_INVALID,
                    "--shard needs K/N, with K from 1 to N and N at most %d, but got '%s'",
                    SHARDS_MAX, text);
    *place = (struct shard_place){(unsigned)number, (unsigned)count};
    return !arguments_have(arguments, OPTION_WATCH) ||
           fail(error, ERROR_INVALID, "--shard does not go with --watch");
}

/* Single paths follow the rules that the index remembers, so nothing may change those. */
static bool check_only(const struct arguments *arguments, GError **error)
{
    const struct command allowed = {.options = "only wait quiet db"};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (arguments_have(arguments, id) && !command_takes(&allowed, id))
            return fail(error, ERROR_INVALID, "--only does not go with --%s",
                        option_specs[id].name);
    return !arguments->operand ||
           fail(error, ERROR_INVALID, "--only takes no DIR; give it once for each path");
}

static bool update_only(const struct arguments *arguments, struct update_request request,
                        GError **error)
{
    struct display display = {progress_bar_new(), arguments_have(arguments, OPTION_QUIET),
                              .index_path = NULL};
    g_autofree char *index_path = index_locate(arguments_index(arguments), error);
    const GPtrArray *typed = arguments->values[OPTION_ONLY];
    g_auto(GStrv) paths = g_new0(char *, typed->len + 1);
    g_autofree char *working = getcwd(NULL, 0);
    for (guint i = 0; i < typed->len; i++)
        paths[i] = g_canonicalize_filename(typed->pdata[i], working);
    request.index_path = index_path;
    request.data = &display;
    bool is_queued = false;
    bool ok = index_path && update_paths(&request, (const char *const *)paths, &is_queued, error);
    progress_bar_erase(&display.bar);
    if (is_queued && !display.is_quiet)
        message_print("another run holds %s, and will do this update", index_path);
    return ok;
}

static struct update_request request_of(const struct arguments *arguments)
{
    return (struct update_request){
        .force = arguments_have(arguments, OPTION_FORCE),
        .wait = arguments_have(arguments, OPTION_WAIT),
        .on_progress = show_progress,
        .on_problem = show_problem,
        .on_warning = show_warning,
    };
}

static enum exit_status run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct settings options = {0};
    struct update_location location = {0};
    struct update_request request = request_of(arguments);
    request.options = &options;
    enum exit_status status = EXIT_DONE;
    bool is_partial = arguments_have(arguments, OPTION_ONLY);
    if (is_partial ? !check_only(arguments, &error)
                   : !index_options_read(arguments, &options, request.forget, &error) ||
                         !read_shard(arguments, &request.shard, &error))
        status = help_usage_error(command, error);
    else if (is_partial)
        status = update_only(arguments, request, &error) ? EXIT_DONE : message_error(error);
    else if (!index_locate_for_update(&location, arguments_index(arguments), arguments->operand,
                                      &error) ||
             (request.shard.count &&
              !update_location_use_shard(&location, arguments_index(arguments),
                                         request.shard.number, request.shard.count, &error)) ||
             !update(arguments, &location, request, &error))
        status = message_error(error);
    update_location_clear(&location);
    settings_clear(&options);
    return status;
}

static enum exit_status merge(G_GNUC_UNUSED const struct command *command,
                              const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    const char *root = arguments_value(arguments, OPTION_ROOT);
    struct update_location location = {0};
    bool ok = index_locate_for_update(&location, arguments_index(arguments), root, &error);
    struct display display = {progress_bar_new(), arguments_have(arguments, OPTION_QUIET),
                              .index_path = location.index_path, .verb = "merged"};
    struct update_request request = request_of(arguments);
    request.index_path = location.index_path;
    request.root = root;
    request.data = &display;
    int64_t started = g_get_monotonic_time();
    struct index_status status;
    ok =
        ok && merge_run(&request, (const char *const *)arguments->operands->pdata, &status, &error);
    progress_bar_erase(&display.bar);
    if (ok) {
        status.last_run.duration_ms = (g_get_monotonic_time() - started) / 1000;
        show_summary(&status, &display);
    }
    update_location_clear(&location);
    return ok ? EXIT_DONE : message_error(error);
}

int main(int argc, char **argv)
{
    /* A limit on the size of files is then an error with a message, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* Left to itself, glibc raises this, and each thread then keeps all that it has freed. */
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    if (argc && strcmp(argv[0], merge_command.name) == 0)
        return help_or_run(&merge_command, argc, argv, merge);
    return help_or_run(&index_command, argc, argv, run);
}
