#include "query/files/export.h"
#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"

#include <inttypes.h>
#include <signal.h>

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    signal(SIGXFSZ, SIG_IGN);
    struct export_totals totals;
    if (!paths_check_output(session->snapshot, arguments->operand, error) ||
        !query_export(session->snapshot, arguments->operand, &totals, error))
        return EXIT_TROUBLE;
    snapshot_pause(session->snapshot);
    message_print("exported %" PRId64 " file%s and %" PRId64 " occurrence%s to %s", totals.files,
                  message_plural(totals.files), totals.occurrences,
                  message_plural(totals.occurrences), arguments->operand);
    return EXIT_DONE;
}

const struct command export_command = {
    .name = "export",
    .operand = "FILE",
    .summary = "write the files and occurrences as plain SQLite tables",
    .examples = "  sextant export names.db\n"
                "  sqlite3 names.db \"SELECT kind, count(*) FROM occurrences GROUP BY kind\"\n",
    .options = "db",
    .answer = answer,
};
