/* The program `sextant-index`, which `sextant index` becomes. */
#include "cli/help.h"
#include "cli/index_location.h"
#include "cli/index_options.h"
#include "cli/progress_bar.h"
#include "tree/path_list.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>

struct display {
    struct progress_bar bar;
    bool is_quiet;
};

static void show_progress(const struct update_progress *progress, void *data)
{
    struct display *display = data;
    if (!display->is_quiet)
        progress_bar_draw(&display->bar, progress);
}

static void show_warning(const char *message, bool is_new, void *data)
{
    struct display *display = data;
    progress_bar_erase(&display->bar);
    if (is_new || !display->is_quiet)
        message_print("%s", message);
}

static void show_problem(const struct file_problem *problem, bool is_new, void *display)
{
    g_autofree char *message =
        g_strdup_printf("%s %s: %s", problem->skipped ? "skipped" : "indexed only part of",
                        problem->path, problem->reason);
    show_warning(message, is_new, display);
}

static void show_summary(const struct index_status *status, const char *index_path)
{
    const struct run_report *run = &status->last_run;
    g_autofree char *size = g_format_size((guint64)status->index_bytes);
    message_print("indexed %" PRId64 " file%s, %" PRId64 " line%s in %.1f s (%" PRId64
                  " added, %" PRId64 " changed, %" PRId64 " removed, %" PRId64
                  " skipped); %s is %s",
                  status->files, message_plural(status->files), status->lines,
                  message_plural(status->lines), (double)run->duration_ms / 1000, run->added,
                  run->changed, run->removed, status->skipped, index_path, size);
}

static bool update(const struct arguments *arguments, const struct update_location *location,
                   struct update_request request, GError **error)
{
    struct display display = {progress_bar_new(), arguments_have(arguments, OPTION_QUIET)};
    const char *list = arguments_value(arguments, OPTION_FILES_FROM);
    g_auto(GStrv) files = list ? path_list_read(list, error) : NULL;
    if (list && !files)
        return false;
    request.files = (const char *const *)files;
    request.index_path = location->index_path;
    request.root = location->root;
    request.default_root = location->default_root;
    request.default_root_is_guess = location->default_root_is_guess;
    request.configuration = &location->configuration;
    request.data = &display;

    struct index_status status;
    bool ok = update_run(&request, &status, error);
    progress_bar_erase(&display.bar);
    if (ok && !display.is_quiet)
        show_summary(&status, location->index_path);
    return ok;
}

static enum exit_status run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct settings options = {0};
    struct update_location location = {0};
    struct update_request request = {
        .options = &options,
        .force = arguments_have(arguments, OPTION_FORCE),
        .wait = arguments_have(arguments, OPTION_WAIT),
        .on_progress = show_progress,
        .on_problem = show_problem,
        .on_warning = show_warning,
    };
    enum exit_status status = EXIT_DONE;
    if (!index_options_read(arguments, &options, request.forget, &error))
        status = help_usage_error(command, error);
    else if (!index_locate_for_update(&location, arguments_value(arguments, OPTION_DB),
                                      arguments->operand, &error) ||
             !update(arguments, &location, request, &error))
        status = message_error(error);
    update_location_clear(&location);
    settings_clear(&options);
    return status;
}

int main(int argc, char **argv)
{
    /* A limit on the size of files is then an error with a message, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* Left to itself, glibc raises this, and each thread then keeps all that it has freed. */
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    return help_or_run(&index_command, argc, argv, run);
}
