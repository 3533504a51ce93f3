#include "measure/coverage.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/symbols/occurrence_json.h"

#include <inttypes.h>

struct coverage_report {
    struct session *session;
    struct output *output;
    const struct import *import;
    struct viewpoint viewpoint;
    bool as_json;
};

static void append_path(struct coverage_report *report, const char *path)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    viewpoint_path(&report->viewpoint, path, shown);
    output_append(report->output, STYLE_PATH, slice_of(shown->str));
}

static void end_row(struct coverage_report *report, const char *stale)
{
    if (stale) {
        g_autofree char *note = g_strdup_printf("  [stale: %s]", stale);
        output_append(report->output, STYLE_NOTE, slice_of(note));
    }
    g_string_append_c(report->output->text, '\n');
}

static void append_tallies(GString *text, const struct tally *tallies)
{
    for (int i = 0; i < TALLY_COUNT; i++) {
        g_autofree char *counts =
            g_strdup_printf("%" PRIu64 "/%" PRIu64, tallies[i].hit, tallies[i].total);
        g_string_append_printf(text, "%13s %6s ", counts,
                               percentage_of(tallies[i].hit, tallies[i].total).text);
    }
    g_string_append_c(text, ' ');
}

static void append_file(struct coverage_report *report, const struct import_file *file)
{
    if (!report->as_json) {
        append_tallies(report->output->text, file->tallies);
        append_path(report, file->path);
        end_row(report, file->stale);
        return;
    }
    json_t *object = json_object();
    path_json_set(object, file->path);
    for (int i = 0; i < TALLY_COUNT; i++) {
        g_autofree char *hit = g_strconcat(tally_name(i), "_hit", NULL);
        g_autofree char *total = g_strconcat(tally_name(i), "_total", NULL);
        json_object_set_new(object, hit, json_integer((json_int_t)file->tallies[i].hit));
        json_object_set_new(object, total, json_integer((json_int_t)file->tallies[i].total));
    }
    json_object_set_new(object, "stale", json_boolean(file->stale));
    output_append_json(report->output, object);
}

static void append_function(struct coverage_report *report, const struct import_file *file,
                            const struct function_coverage *function)
{
    struct output *output = report->output;
    if (!report->as_json) {
        g_string_append_printf(output->text, "%12" PRIu64 "  ", function->hits);
        append_path(report, file->path);
        if (function->line)
            g_string_append_printf(output->text, ":%u", function->line);
        g_string_append(output->text, "  ");
        output_append(output, STYLE_PLAIN, slice_of(function->name));
        end_row(report, !function->is_stale ? NULL
                        : file->is_edited   ? "it has changed since the import"
                                            : file->stale);
        return;
    }
    json_t *object = json_object();
    path_json_set(object, file->path);
    json_object_set_new(object, "line",
                        function->line && !function->is_stale ? json_integer(function->line)
                                                              : json_null());
    json_object_set_new(object, "mangled", text_json(slice_of(function->mangled)));
    json_object_set_new(object, "name", text_json(slice_of(function->name)));
    json_object_set_new(object, "hits", json_integer((json_int_t)function->hits));
    json_object_set_new(object, "stale", json_boolean(function->is_stale));
    output_append_json(output, object);
}

static bool append_functions(struct coverage_report *report, const struct import_file *file,
                             GError **error)
{
    g_autoptr(function_coverage_vector) functions = coverage_functions(
        report->session->snapshot, report->import, file, FUNCTIONS_BY_LINE, error);
    for (size_t i = 0; functions && i < functions->count; i++)
        if (session_admit_row(report->session))
            append_function(report, file, &functions->items[i]);
    return functions != NULL;
}

static void append_heading(struct coverage_report *report)
{
    const struct import *import = report->import;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(import->date);
    g_autofree char *date = time ? g_date_time_format(time, "%F %T UTC") : g_strdup("");
    g_autofree char *title = g_strdup_printf("%s%s%s, %s", import->name, *import->label ? ": " : "",
                                             import->label, date);
    output_append(report->output, STYLE_NOTE, slice_of(title));
    g_string_append_printf(report->output->text, "\n%20s %20s %20s\n", "Lines", "Functions",
                           "Branches");
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    bool lists_functions = arguments_have(arguments, OPTION_FUNCTIONS);
    const struct import *import = measure_require_import(session->snapshot, IMPORT_COVERAGE, error);
    g_autofree char *path =
        import ? paths_find_place(session->snapshot, arguments->operand, error) : NULL;
    g_autoptr(import_file_vector) files =
        path ? measure_import_files(session->snapshot, import, path, lists_functions, error) : NULL;
    if (!files)
        return EXIT_TROUBLE;
    if (files->count == 0)
        return EXIT_NOTHING_FOUND;

    struct coverage_report report = {session, &session->output, import,
                                     viewpoint_of(session->snapshot),
                                     arguments_have(arguments, OPTION_JSON)};
    bool is_table = !report.as_json && !lists_functions && session->bounds.limit;
    if (is_table)
        append_heading(&report);
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct import_file *file = &files->items[i];
        if (lists_functions)
            ok = append_functions(&report, file, error);
        else if (session_admit_row(session))
            append_file(&report, file);
        if (ok && output_is_full(&session->output) && !session_flush(session))
            break;
    }
    if (is_table && files->count > 1) {
        struct tally sums[TALLY_COUNT];
        coverage_sum(files, sums);
        append_tallies(session->output.text, sums);
        g_string_append(session->output.text, "total\n");
    }
    viewpoint_clear(&report.viewpoint);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}

const struct command coverage_command = {
    .name = "coverage",
    .operand = "PATH",
    .operand_is_optional = true,
    .summary = "show how much of each file the tests ran",
    .description = "How many lines, functions and branches of each file the tests ran, by the "
                   "imported coverage. With `functions`, how often each function ran.",
    .examples = "  sextant coverage lib/Target\n"
                "  sextant coverage lib/IR/Value.cpp --functions\n",
    .options = "as-indexed functions import limit json db",
    .answer = answer,
};
