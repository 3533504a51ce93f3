#include "measure/import/import.h"

#include "measure/import/builder.h"
#include "measure/import/changed_files.h"
#include "measure/readers/format.h"
#include "measure/readers/perf_data.h"
#include "store/imports/imports_writer.h"
#include "util/order.h"
#include "util/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* What was read: one of the two. */
struct measurement {
    const struct samples *samples;
    const struct tracefile *tracefile;
};

static bool build(struct import_builder *builder, const struct import_request *request,
                  const struct measurement *measurement, struct changed_files *changed,
                  GError **error)
{
    g_ptr_array_set_size(builder->newer_paths, 0);
    builder->snapshot = changed_files_apply(changed, error);
    builder->matcher =
        builder->snapshot ? path_matcher_new(builder->snapshot, request->maps, error) : NULL;
    bool ok = builder->matcher &&
              (measurement->samples ? build_profile(builder, measurement->samples, error)
                                    : build_coverage(builder, measurement->tracefile, error));
    g_clear_pointer(&builder->matcher, path_matcher_free);
    return ok;
}

/* A fresh checkout makes files newer too, so that alone does not make them stale. */
static void note_newer_files(struct import_builder *builder)
{
    const GPtrArray *paths = builder->newer_paths;
    g_autofree char *others = g_strdup_printf(" and %u more", paths->len - 1);
    if (paths->len > 0)
        import_builder_note(builder,
                            "saved since it was measured: %s%s; lines that have moved within a "
                            "function would show the wrong figures",
                            (char *)paths->pdata[0], paths->len > 1 ? others : "");
}

/* Where a file's first text turns out not to be the measured one, its other text is tried. */
static bool match_to_tree(struct import_builder *builder, const struct import_request *request,
                          const struct measurement *measurement, GError **error)
{
    struct snapshot *indexed = builder->snapshot;
    struct changed_files *changed = changed_files_new(indexed, builder->measured_at);
    if (!changed_files_are_all(changed))
        import_builder_note(builder, "the index may be far behind the tree; if this was measured "
                                     "since, run 'sextant index' and import it again");
    struct import_report before = *builder->report;
    guint notes = before.notes->len;
    bool ok = build(builder, request, measurement, changed, error), tries_again = false;
    VECTOR_FOREACH (const struct import_file, file, builder->files)
        tries_again |= file->stale && changed_files_switch(changed, file->path);
    if (ok && tries_again) {
        *builder->report = before;
        g_ptr_array_set_size(before.notes, (int)notes);
        g_clear_pointer(&builder->record, g_bytes_unref);
        import_file_vector_free(builder->files);
        builder->files = import_file_vector_new();
        ok = build(builder, request, measurement, changed, error);
    }
    note_newer_files(builder);
    builder->snapshot = indexed;
    changed_files_free(changed);
    return ok;
}

static gboolean append_test(void *name, G_GNUC_UNUSED void *value, void *label)
{
    g_string_append_printf(label, "%s%s", ((GString *)label)->len ? ", " : "", (char *)name);
    return FALSE;
}

static bool read_coverage(struct import_builder *builder, const struct import_request *request,
                          struct input *input, const struct format *format, GError **error)
{
    if (request->event)
        return fail(error, ERROR_INVALID, "--event is for profiles, but %s is coverage",
                    request->path);
    struct tracefile tracefile;
    tracefile_init(&tracefile);
    format->read_coverage(input, &tracefile);
    GString *label = g_string_new(NULL);
    g_tree_foreach(tracefile.tests, append_test, label);
    builder->report->import.label = g_string_free(label, FALSE);
    bool ok =
        input_check(input, error) &&
        match_to_tree(builder, request, &(struct measurement){.tracefile = &tracefile}, error);
    tracefile_release(&tracefile);
    return ok;
}

static bool check_events(struct import_builder *builder, const struct samples *samples,
                         const char *path, GError **error)
{
    guint count;
    g_autofree void **events = g_hash_table_get_keys_as_array(samples->other_events, &count);
    qsort(events, count, sizeof *events, compare_strings);
    g_autofree char *others = g_strjoinv(", ", (char **)events);
    if (!samples->event && count)
        return fail(error, ERROR_INVALID, "%s has no event '%s', only %s", path,
                    samples->wanted_event, others);
    if (count && !samples->wanted_event)
        import_builder_note(builder, "left out: the costs of %s; --event picks another than %s",
                            others, samples->event);
    return samples->cost > 0 || fail(error, ERROR_INVALID, "%s holds no samples", path);
}

/* `input` is NULL for perf's own recording. */
static bool read_profile(struct import_builder *builder, const struct import_request *request,
                         struct input *input, const struct format *format, GError **error)
{
    struct samples samples;
    samples_init(&samples, request->event);
    if (input)
        format->read_profile(input, &samples);
    bool ok = input ? input_check(input, error) : perf_data_read(request->path, &samples, error);
    builder->report->import.kind = IMPORT_PROFILE;
    builder->report->import.label = g_strdup(samples.unit ? samples.unit : samples.event);
    builder->report->import.cost = samples.cost;
    ok = ok && check_events(builder, &samples, request->path, error) &&
         match_to_tree(builder, request, &(struct measurement){.samples = &samples}, error);
    samples_release(&samples);
    return ok;
}

static bool read_file(struct import_builder *builder, const struct import_request *request,
                      GError **error)
{
    bool is_stdin = strcmp(request->path, "-") == 0;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(request->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail(error, ERROR_FAILED, "cannot read %s: %s", request->path, g_strerror(errno));
    builder->report->import.date = S_ISREG(status.st_mode) ? status.st_mtime : time(NULL);
    builder->measured_at = S_ISREG(status.st_mode) ? nanoseconds_of(status.st_mtim) : INT64_MAX;

    struct input *input = input_new(descriptor, is_stdin ? "stdin" : request->path);
    bool is_recording = !is_stdin && S_ISREG(status.st_mode) &&
                        slice_starts_with(input_peek(input), slice_of(PERF_DATA_MAGIC));
    const struct format *format = is_recording ? &perf_format : format_recognise(input);
    bool ok = input_check(input, error) && format &&
              (format->read_profile
                   ? read_profile(builder, request, is_recording ? NULL : input, format, error)
                   : read_coverage(builder, request, input, format, error));
    builder->report->import.format = g_strdup(format ? format->name : NULL);
    input_free(input);
    return ok;
}

static char *name_of(const struct import_request *request, const char *format)
{
    if (request->name || strcmp(request->path, "-") == 0)
        return g_strdup(request->name ? request->name : format);
    const char *name = path_name(request->path);
    return g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".gz") && name[3] ? 3 : 0));
}

static bool store(struct import_builder *builder, GError **error)
{
    struct import_report *report = builder->report;
    struct slice record = {0};
    if (builder->record)
        record.data = g_bytes_get_data(builder->record, &record.length);
    snapshot_pause(builder->snapshot);
    return imports_put(snapshot_store(builder->snapshot), &report->import, record, builder->files,
                       &report->has_replaced, error);
}

bool import_run(struct snapshot *snapshot, const struct import_request *request,
                struct import_report *report, GError **error)
{
    *report = (struct import_report){.notes = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) newer_paths = g_ptr_array_new_with_free_func(g_free);
    struct import_builder builder = {.snapshot = snapshot,
                                     .report = report,
                                     .files = import_file_vector_new(),
                                     .newer_paths = newer_paths};
    /* A pipe may take minutes to fill, and an open transaction would make the index's log grow. */
    snapshot_pause(snapshot);
    bool ok = path_maps_check(request->maps, error) && read_file(&builder, request, error);
    if (ok) {
        report->import.name = name_of(request, report->import.format);
        report->import.files = (int64_t)builder.files->count;
        ok = store(&builder, error);
    }
    g_ptr_array_sort(report->notes, compare_strings);
    g_bytes_unref(builder.record);
    import_file_vector_free(builder.files);
    return ok;
}

void import_report_clear(struct import_report *report)
{
    import_clear(&report->import);
    g_clear_pointer(&report->notes, g_ptr_array_unref);
}
