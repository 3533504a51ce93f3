#include "query/files/status.h"
#include "cli/output/precision_status.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/symbols/occurrence_json.h"
#include "snapshot/lag.h"
#include "snapshot/narrowing.h"

#include <inttypes.h>

/* What is shown. Owns all that it points to. */
struct status_report {
    struct precision_status precision;
    struct index_status status;
    struct settings settings;
    char **projects, **warnings;
    file_problem_vector *problems;
    struct lag lag;
    GError *lag_failure; /* why `lag` is not known; or NULL */
};

static json_t *strings_json(const char *const *strings)
{
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(array, text_json(slice_of(*strings)));
    return array;
}

static json_t *setting_json(const struct settings *settings, enum setting setting)
{
    const char *text = settings_text(settings, setting);
    switch (setting_specs[setting].type) {
    case TYPE_LIST:
        return strings_json(settings_list(settings, setting));
    case TYPE_SWITCH:
        return json_boolean(settings_number(settings, setting));
    case TYPE_SIZE:
    case TYPE_NUMBER:
        return json_integer(settings_number(settings, setting));
    default:
        return string_json(text);
    }
}

static json_t *settings_json(const struct settings *settings)
{
    json_t *object = json_object();
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (setting_specs[setting].is_remembered)
            json_object_set_new(object, setting_specs[setting].key,
                                setting_json(settings, setting));
    return object;
}

static json_t *problems_json(const file_problem_vector *problems)
{
    json_t *array = json_array();
    VECTOR_FOREACH (const struct file_problem, problem, problems) {
        json_t *object = json_object();
        path_json_set(object, problem->path);
        json_object_set_new(object, "reason", string_json(problem->reason));
        json_object_set_new(object, "skipped", json_boolean(problem->skipped));
        json_array_append_new(array, object);
    }
    return array;
}

static void set_count(json_t *object, const char *key, int64_t count)
{
    json_object_set_new(object, key, json_integer(count));
}

static json_t *run_json(const struct run_report *run)
{
    json_t *object = json_object();
    set_count(object, "finished", run->finished);
    set_count(object, "duration_ms", run->duration_ms);
    set_count(object, "added", run->added);
    set_count(object, "changed", run->changed);
    set_count(object, "removed", run->removed);
    set_count(object, "unchanged", run->unchanged);
    set_count(object, "analysed", run->analysed);
    return object;
}

static json_t *status_json(const struct session *session, const struct status_report *report)
{
    const struct index_status *status = &report->status;
    json_t *object = json_pack("{soso}", "index", string_json(session->index_path), "root",
                               text_json(slice_of(snapshot_root(session->snapshot))));
    set_count(object, "format", status->format);
    set_count(object, "generation", status->generation);
    set_count(object, "files", status->files);
    set_count(object, "lines", status->lines);
    set_count(object, "source_bytes", status->source_bytes);
    set_count(object, "definitions", status->definitions);
    set_count(object, "occurrences", status->occurrences);
    set_count(object, "skipped", status->skipped);
    set_count(object, "revisions", status->revisions);
    set_count(object, "contents", status->contents);
    set_count(object, "segments", status->segments);
    set_count(object, "index_bytes", status->index_bytes);
    json_object_set_new(object, "last_run", run_json(&status->last_run));
    const struct lag *lag = &report->lag;
    json_object_set_new(object, "behind",
                        report->lag_failure ? json_null()
                                            : json_pack("{sIsIsI}", "added", (json_int_t)lag->added,
                                                        "changed", (json_int_t)lag->changed,
                                                        "removed", (json_int_t)lag->removed));
    json_object_set_new(object, "settings", settings_json(&report->settings));
    json_object_set_new(object, "projects", strings_json((const char *const *)report->projects));
    json_object_set_new(object, "clang", precision_status_json(&report->precision));
    json_object_set_new(object, "warnings", strings_json((const char *const *)report->warnings));
    json_object_set_new(object, "problems", problems_json(report->problems));
    return object;
}

G_GNUC_PRINTF(3, 4)
static void append_field(struct output *output, const char *label, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *value = g_strdup_vprintf(format, values);
    va_end(values);
    g_string_append_printf(output->text, "%-13s", label);
    output_append(output, STYLE_PLAIN, slice_of(value));
    g_string_append_c(output->text, '\n');
}

static void append_run(struct output *output, const struct run_report *run)
{
    g_autoptr(GDateTime) finished = g_date_time_new_from_unix_local(run->finished);
    g_autofree char *time = finished ? g_date_time_format(finished, "%F %T %z") : NULL;
    append_field(output, "last run:", "%s, in %.1f s", time ? time : "at an unknown time",
                 (double)run->duration_ms / 1000);
    append_field(output, "changes:",
                 "%" PRId64 " added, %" PRId64 " changed, %" PRId64 " removed, %" PRId64
                 " unchanged",
                 run->added, run->changed, run->removed, run->unchanged);
}

static void append_lag(struct output *output, const struct status_report *report)
{
    const struct lag *lag = &report->lag;
    if (report->lag_failure)
        append_field(output, "behind:", "not known: %s", report->lag_failure->message);
    else if (lag->added || lag->changed || lag->removed)
        append_field(output, "behind:",
                     "%" PRId64 " added, %" PRId64 " changed, %" PRId64 " removed since then",
                     lag->added, lag->changed, lag->removed);
    else
        append_field(output, "behind:", "no, the tree is as indexed");
}

static void append_settings(struct output *output, const struct status_report *report)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        for (const char *const *value = settings_list(&report->settings, setting); value && *value;
             value++)
            append_field(output, "setting:", "%s = %s", setting_specs[setting].key, *value);
    g_autofree char *projects = g_strjoinv(", ", report->projects);
    if (*projects)
        append_field(output, "projects:", "%s", projects);
}

static void append_status(struct session *session, const struct status_report *report)
{
    const struct index_status *status = &report->status;
    const file_problem_vector *problems = report->problems;
    struct output *output = &session->output;
    g_autofree char *index_size = g_format_size((guint64)status->index_bytes);
    g_autofree char *source_size = g_format_size((guint64)status->source_bytes);
    append_field(output, "root:", "%s", snapshot_root(session->snapshot));
    append_field(output, "index:", "%s (%s, format %d)", session->index_path, index_size,
                 status->format);
    append_settings(output, report);
    for (char **warning = report->warnings; *warning; warning++)
        append_field(output, "warning:", "%s", *warning);
    append_field(output, "generation:", "%" PRId64, status->generation);
    append_run(output, &status->last_run);
    append_lag(output, report);
    append_field(output, "files:", "%" PRId64 " (%s)", status->files, source_size);
    append_field(output, "lines:", "%" PRId64, status->lines);
    append_field(output, "definitions:", "%" PRId64, status->definitions);
    append_field(output, "occurrences:", "%" PRId64, status->occurrences);
    if (status->revisions)
        append_field(output, "revisions:", "%" PRId64, status->revisions);
    precision_status_append(output, &report->precision, status);
    append_field(output, "skipped:", "%" PRId64, status->skipped);
    VECTOR_FOREACH (const struct file_problem, problem, problems)
        append_field(output, problem->skipped ? "  left out:" : "  in part:", "%s: %s",
                     problem->path, problem->reason);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct status_report report = {0};
    bool ok = query_status(session->snapshot, &report.status, error) &&
              query_precision_status(session->snapshot, &report.precision, error) &&
              snapshot_settings(session->snapshot, &report.settings, error) &&
              (report.projects = snapshot_projects(session->snapshot, error)) &&
              (report.warnings = query_warnings(session->snapshot, error)) &&
              (report.problems = query_problems(session->snapshot, error));
    if (ok)
        snapshot_lag(session->snapshot, &report.lag, &report.lag_failure);
    if (ok && arguments_have(arguments, OPTION_JSON))
        output_append_json(&session->output, status_json(session, &report));
    else if (ok)
        append_status(session, &report);
    precision_status_clear(&report.precision);
    g_clear_error(&report.lag_failure);
    settings_clear(&report.settings);
    g_strfreev(report.projects);
    g_strfreev(report.warnings);
    g_clear_pointer(&report.problems, file_problem_vector_free);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}

const struct command status_command = {
    .name = "status",
    .summary = "show what the index holds, how far behind it is, and what was left out",
    .examples = "  sextant status\n"
                "  sextant status --db /srv/linux.db --json\n",
    .options = "json db",
    .answer = answer,
};
