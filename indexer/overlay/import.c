#include "overlay/import.h"

#include "base/order.h"
#include "base/path.h"
#include "overlay/draft.h"
#include "overlay/format.h"
#include "query/session.h"
#include "store/imports_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_coverage(struct draft *draft, const struct import_request *request,
                          struct input *input, GError **error)
{
    if (request->event)
        return fail(error, ERROR_INVALID, "--event is for profiles, but %s is coverage",
                    request->path);
    struct tracefile tracefile;
    tracefile_init(&tracefile);
    lcov_read(input, &tracefile);
    bool ok = input_check(input, error) && draft_coverage(draft, &tracefile, error);
    tracefile_release(&tracefile);
    return ok;
}

static bool check_events(struct draft *draft, const struct samples *samples, const char *path,
                         GError **error)
{
    guint count;
    g_autofree void **events = g_hash_table_get_keys_as_array(samples->other_events, &count);
    qsort(events, count, sizeof *events, compare_strings);
    g_autofree char *others = g_strjoinv(", ", (char **)events);
    if (!samples->event && count)
        return fail(error, ERROR_INVALID, "%s has no event '%s', only %s", path,
                    samples->wanted_event, others);
    if (count && !samples->wanted_event)
        draft_note(draft, "left out: the costs of %s; --event picks another than %s", others,
                   samples->event);
    return samples->cost > 0 || fail(error, ERROR_INVALID, "%s holds no samples", path);
}

static bool read_profile(struct draft *draft, const struct import_request *request,
                         struct input *input, const struct format *format, GError **error)
{
    struct samples samples;
    samples_init(&samples, request->event);
    format->read_profile(input, &samples);
    draft->report->import.kind = IMPORT_PROFILE;
    draft->report->import.label = g_strdup(samples.event);
    draft->report->import.cost = samples.cost;
    bool ok = input_check(input, error) && check_events(draft, &samples, request->path, error) &&
              draft_profile(draft, &samples, error);
    samples_release(&samples);
    return ok;
}

static bool read_file(struct draft *draft, const struct import_request *request, GError **error)
{
    bool is_stdin = strcmp(request->path, "-") == 0;
    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(request->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail(error, ERROR_FAILED, "cannot read %s: %s", request->path, g_strerror(errno));
    draft->report->import.date = S_ISREG(status.st_mode) ? status.st_mtime : time(NULL);

    struct input *input = input_new(descriptor, is_stdin ? "stdin" : request->path);
    const struct format *format = format_recognise(input);
    bool ok = input_check(input, error) && format &&
              (format->read_profile ? read_profile(draft, request, input, format, error)
                                    : read_coverage(draft, request, input, error));
    draft->report->import.format = g_strdup(format ? format->name : NULL);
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

static bool store(struct draft *draft, GError **error)
{
    struct import_report *report = draft->report;
    struct slice record = {0};
    if (draft->record)
        record.data = g_bytes_get_data(draft->record, &record.length);
    query_pause(draft->query);
    return imports_put(draft->query->store, &report->import, record, draft->files,
                       &report->has_replaced, error);
}

bool import_run(struct query *query, const struct import_request *request,
                struct import_report *report, GError **error)
{
    *report = (struct import_report){.notes = g_ptr_array_new_with_free_func(g_free)};
    struct draft draft = {.query = query,
                          .matcher = path_matcher_new(query, request->maps, error),
                          .report = report,
                          .files = import_file_list_new()};
    /* A pipe may take minutes to fill, and an open transaction would make the index's log grow. */
    query_pause(query);
    bool ok = draft.matcher && read_file(&draft, request, error);
    if (ok) {
        report->import.name = name_of(request, report->import.format);
        report->import.files = draft.files->len;
        ok = store(&draft, error);
    }
    g_ptr_array_sort(report->notes, compare_strings);
    g_bytes_unref(draft.record);
    g_array_unref(draft.files);
    path_matcher_free(draft.matcher);
    return ok;
}

void import_report_clear(struct import_report *report)
{
    import_clear(&report->import);
    g_clear_pointer(&report->notes, g_ptr_array_unref);
}
