/* The program `sextant-import`, which `sextant import` becomes. */
#include "cli/request/run.h"
#include "cmdline/help.h"
#include "measure/import/import.h"
#include "measure/imports.h"

#include <inttypes.h>
#include <signal.h>

static void describe_coverage(GString *text, const struct import_report *report)
{
    int64_t traced = report->import.files + (int64_t)report->unmatched_files;
    g_string_append_printf(text, "%" PRId64 " of %" PRId64 " file%s matched", report->import.files,
                           traced, message_plural(traced));
    for (int i = 0; i < TALLY_COUNT; i++) {
        struct tally tally = report->tallies[i];
        if (tally.total)
            g_string_append_printf(text, "; %s %s (%" PRIu64 " of %" PRIu64 ")", tally_name(i),
                                   percentage_of(tally.hit, tally.total).text, tally.hit,
                                   tally.total);
    }
}

static void describe_profile(GString *text, const struct import_report *report)
{
    g_string_append_printf(
        text, "%" PRIu64 " %s; %zu of %zu function%s found in the tree, with %s of the cost",
        report->import.cost, report->import.label, report->resolved_functions, report->functions,
        message_plural((gint64)report->functions),
        percentage_of(report->resolved_cost, report->import.cost).text);
}

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    const GPtrArray *maps = arguments->values[OPTION_MAP];
    struct import_request request = {.path = arguments->operand,
                                     .name = arguments_value(arguments, OPTION_NAME),
                                     .event = arguments_value(arguments, OPTION_EVENT),
                                     .maps = maps ? (const char *const *)maps->pdata : NULL};
    struct import_report report;
    bool ok = import_run(session->snapshot, &request, &report, error);
    snapshot_pause(session->snapshot);
    for (guint i = 0; i < report.notes->len; i++)
        message_print("%s", (const char *)report.notes->pdata[i]);
    if (ok) {
        g_autoptr(GString) text = g_string_new(NULL);
        (report.import.kind == IMPORT_COVERAGE ? describe_coverage : describe_profile)(text,
                                                                                       &report);
        message_print("%s %s '%s': %s", report.has_replaced ? "replaced" : "imported",
                      import_kind_name(report.import.kind), report.import.name, text->str);
    }
    import_report_clear(&report);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN);
    struct command command = import_command;
    command.answer = answer;
    return help_or_run(&command, argc, argv, session_run);
}
