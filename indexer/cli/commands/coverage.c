#include "measure/coverage.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "measure/coverage_baseline.h"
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

static json_t *file_json(const struct import_file *file)
{
    json_t *object = json_object();
    path_json_set(object, file->path);
    for (int i = 0; i < TALLY_COUNT; i++) {
        g_autofree char *hit = g_strconcat(tally_name(i), "_hit", NULL);
        g_autofree char *total = g_strconcat(tally_name(i), "_total", NULL);
        json_object_set_new(object, hit, json_integer((json_int_t)file->tallies[i].hit));
        json_object_set_new(object, total, json_integer((json_int_t)file->tallies[i].total));
    }
    json_object_set_new(object, "stale", json_boolean(file->stale));
    return object;
}

static void append_file(struct coverage_report *report, const struct import_file *file)
{
    if (report->as_json) {
        output_append_json(report->output, file_json(file));
        return;
    }
    append_tallies(report->output->text, file->tallies);
    append_path(report, file->path);
    end_row(report, file->stale);
}

static json_t *change_json(const struct coverage_change *change)
{
    static const char *const keys[LINE_CHANGE_COUNT] = {"lines_gained", "lines_lost",
                                                        "lines_new_unrun"};
    json_t *object = file_json(&change->file);
    for (int kind = 0; kind < LINE_CHANGE_COUNT; kind++) {
        json_t *lines = change->is_known ? json_array() : json_null();
        VECTOR_FOREACH (const uint32_t, line, &change->lines[kind])
            json_array_append_new(lines, json_integer(*line));
        json_object_set_new(object, keys[kind], lines);
    }
    return object;
}

/* As in " 4-6 9". */
static void append_ranges(GString *text, const u32_vector *lines)
{
    for (size_t first = 0, last = 0; first < lines->count; first = ++last) {
        while (last + 1 < lines->count && lines->items[last + 1] == lines->items[last] + 1)
            last++;
        g_string_append_printf(text, " %u", lines->items[first]);
        if (last > first)
            g_string_append_printf(text, "-%u", lines->items[last]);
    }
}

static void append_change(struct coverage_report *report, const struct coverage_change *change)
{
    GString *text = report->output->text;
    append_path(report, change->file.path);
    end_row(report, change->is_known     ? change->file.stale
                    : change->file.stale ? change->file.stale
                                         : "the baseline was measured on an unknown text");
    for (int kind = 0; kind < LINE_CHANGE_COUNT; kind++) {
        if (change->lines[kind].count == 0)
            continue;
        g_string_append_printf(text, "  %s:", line_change_title(kind));
        append_ranges(text, &change->lines[kind]);
        g_string_append_c(text, '\n');
    }
}

static enum exit_status compare(struct coverage_report *report, const char *name, const char *path,
                                GError **error)
{
    struct session *session = report->session;
    const struct import *baseline =
        measure_baseline(session->snapshot, report->import, name, error);
    g_autoptr(coverage_change_vector) changes =
        baseline ? coverage_changes(session->snapshot, report->import, baseline, path, error)
                 : NULL;
    if (!changes)
        return EXIT_TROUBLE;
    size_t sums[LINE_CHANGE_COUNT] = {0};
    VECTOR_FOREACH (const struct coverage_change, change, changes) {
        for (int kind = 0; kind < LINE_CHANGE_COUNT; kind++)
            sums[kind] += change->lines[kind].count;
        if ((!report->as_json && !coverage_change_is_news(change)) || !session_admit_row(session))
            continue;
        if (report->as_json)
            output_append_json(report->output, change_json(change));
        else
            append_change(report, change);
        if (output_is_full(report->output) && !session_flush(session))
            break;
    }
    if (!report->as_json && !session_only_counts(session) && changes->count)
        g_string_append_printf(report->output->text,
                               "Lines: %zu gained, %zu lost, %zu new and never run\n",
                               sums[LINES_GAINED], sums[LINES_LOST], sums[LINES_NEW_UNRUN]);
    return changes->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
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
    json_object_set_new(object, "mangled", string_json(function->mangled));
    json_object_set_new(object, "name", string_json(function->name));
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

static enum exit_status list(struct coverage_report *report, const char *path, bool lists_functions,
                             GError **error)
{
    struct session *session = report->session;
    g_autoptr(import_file_vector) files =
        measure_import_files(session->snapshot, report->import, path, lists_functions, error);
    if (!files)
        return EXIT_TROUBLE;
    if (files->count == 0)
        return EXIT_NOTHING_FOUND;

    bool is_table = !report->as_json && !lists_functions && !session_only_counts(session);
    if (is_table)
        append_heading(report);
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const struct import_file *file = &files->items[i];
        if (lists_functions)
            ok = append_functions(report, file, error);
        else if (session_admit_row(session))
            append_file(report, file);
        if (ok && output_is_full(&session->output) && !session_flush(session))
            break;
    }
    if (is_table && files->count > 1) {
        struct tally sums[TALLY_COUNT];
        coverage_sum(files, sums);
        append_tallies(session->output.text, sums);
        g_string_append(session->output.text, "total\n");
    }
    return !ok ? EXIT_TROUBLE : session->bounds.rows ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    bool lists_functions = arguments_have(arguments, OPTION_FUNCTIONS);
    const char *baseline = arguments_value(arguments, OPTION_BASELINE);
    if (baseline && lists_functions) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID,
                    "--baseline compares lines, so it cannot go with --functions");
        return EXIT_TROUBLE;
    }
    const struct import *import = measure_require_import(session->snapshot, IMPORT_COVERAGE, error);
    g_autofree char *path =
        import ? paths_find_place(session->snapshot, arguments->operand, error) : NULL;
    if (!path)
        return EXIT_TROUBLE;
    struct coverage_report report = {session, &session->output, import,
                                     viewpoint_of(session->snapshot),
                                     arguments_have(arguments, OPTION_JSON)};
    enum exit_status status = baseline ? compare(&report, baseline, path, error)
                                       : list(&report, path, lists_functions, error);
    viewpoint_clear(&report.viewpoint);
    return status;
}

const struct command coverage_command = {
    .name = "coverage",
    .operand = "PATH",
    .operand_is_optional = true,
    .summary = "show how much of each file the tests ran",
    .description = "How many lines, functions and branches of each file the tests ran, by the "
                   "imported coverage. With `functions`, how often each function ran.",
    .examples = "  sextant coverage lib/Target\n"
                "  sextant coverage --baseline main   lines gained and lost\n"
                "  sextant coverage lib/IR/Value.cpp --functions\n",
    .options = "as-indexed baseline functions import limit json db",
    .answer = answer,
};
