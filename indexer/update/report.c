#include "update/report.h"

#include "config/index_location.h"
#include "input/encodings.h"
#include "update/guard.h"

static void add_warning(GString *lines, const char *warning)
{
    g_autofree char *line = g_strdelimit(g_strdup(warning), "\n", ' ');
    g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", line);
}

char *report_list_warnings(const struct run *run)
{
    GString *lines = g_string_new(NULL);
    VECTOR_FOREACH (const char *, warning, &run->tree.warnings)
        add_warning(lines, *warning);
    for (guint i = 0; i < run->tree.unmatched->len; i++) {
        g_autofree char *warning =
            g_strdup_printf(UNMATCHED_EXCLUDE_FORMAT, (char *)run->tree.unmatched->pdata[i]);
        add_warning(lines, warning);
    }
    const char *const *rules = settings_list(&run->setup.settings, SETTING_ENCODING);
    for (; !run->scope && rules && *rules; rules++) {
        g_autofree char *warning = g_strdup_printf("the encoding '%s' matches no file", *rules);
        if (!tree_has_match(&run->tree, *rules))
            add_warning(lines, warning);
    }
    g_autofree char *unused = run->scope || run->setup.saved_settings.file
                                  ? NULL
                                  : configuration_passed_over(run->setup.root);
    if (unused) {
        g_autofree char *warning = g_strdup_printf(
            "the exclude patterns of %s do not count, since that file is about a larger tree",
            unused);
        add_warning(lines, warning);
    }
    return g_string_free(lines, FALSE);
}

void report_warnings(const struct run *run, const char *warnings, const char *earlier)
{
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
    g_auto(GStrv) known = g_strsplit(earlier, "\n", -1);
    for (char **line = lines; *line; line++)
        run->request->on_warning(*line, !g_strv_contains((const char *const *)known, *line),
                                 run->request->data);
}

void report_problems(const struct run *run, const problem_vector *problems)
{
    const struct update_request *request = run->request;
    VECTOR_FOREACH (const struct met_problem, met, problems)
        request->on_problem(&met->problem,
                            !met->is_known &&
                                !store_content_is_partial(run->store, met->former_content),
                            request->data);
    const struct run_report *report = &run->publication.report;
    if (run->scope || report->added + report->changed + report->unchanged > 0 ||
        (run->shard && tree_has_source(&run->tree)))
        return;
    g_autofree char *message = guard_explain_empty(run->setup.root, &run->tree, &run->publication);
    request->on_warning(message, store_generation(run->store) == 0, request->data);
}
