/* The program `sextant-index`, which `sextant index` becomes. */
#include "cli/help.h"
#include "cli/index_location.h"
#include "cli/path_list.h"
#include "cli/progress_bar.h"

#include <inttypes.h>

enum { MAX_THREADS = 1024 };

static void show_progress(const struct update_progress *progress, void *bar)
{
    progress_bar_draw(bar, progress);
}

static void show_problem(const struct file_problem *problem, void *bar)
{
    progress_bar_erase(bar);
    message_print("%s %s: %s", problem->skipped ? "skipped" : "indexed only part of", problem->path,
                  problem->reason);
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

static bool parse_threads(const char *text, unsigned *threads, GError **error)
{
    guint64 count = 0;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, MAX_THREADS, &count, NULL))
        return fail(error, ERROR_INVALID, "-j needs a number from 1 to %d, but got '%s'",
                    MAX_THREADS, text);
    *threads = (unsigned)count;
    return true;
}

static enum exit_status run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    struct progress_bar bar = progress_bar_new();
    struct update_request request = {
        .root = arguments->operand,
        .force = arguments_have(arguments, OPTION_FORCE),
        .on_progress = show_progress,
        .on_problem = show_problem,
        .data = &bar,
    };
    if (!parse_threads(arguments_value(arguments, OPTION_JOBS), &request.threads, &error))
        return help_usage_error(command, error);

    const char *list = arguments_value(arguments, OPTION_FILES_FROM);
    g_auto(GStrv) files = list ? path_list_read(list, &error) : NULL;
    if (list && !files)
        return message_error(error);
    request.files = (const char *const *)files;

    const char *db_option = arguments_value(arguments, OPTION_DB);
    g_autofree char *default_root = NULL;
    g_autofree char *index_path =
        index_locate_for_update(db_option, request.root, &default_root, &error);
    if (!index_path)
        return message_error(error);
    request.index_path = index_path;
    request.default_root = default_root;

    struct index_status status;
    bool ok = update_run(&request, &status, &error);
    progress_bar_erase(&bar);
    if (!ok)
        return message_error(error);
    show_summary(&status, index_path);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    return help_or_run(&index_command, argc, argv, run);
}
