#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/files/status.h"

#include <inttypes.h>

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    struct check_totals totals;
    if (!query_check(session->snapshot, &totals, error))
        return EXIT_TROUBLE;
    snapshot_pause(session->snapshot);
    if (arguments_have(arguments, OPTION_QUIET))
        return EXIT_DONE;
    if (snapshot_generation(session->snapshot) == 0)
        message_print("%s is sound, but its first run has not finished; run 'sextant index'",
                      session->index_path);
    else
        message_print(
            "%s is sound: %" PRId64 " file%s, %" PRId64 " stored content%s, %" PRId64 " posting%s",
            session->index_path, totals.files, message_plural(totals.files), totals.contents,
            message_plural(totals.contents), totals.postings, message_plural(totals.postings));
    return EXIT_DONE;
}

const struct command check_command = {
    .name = "check",
    .admits_unfinished = true,
    .summary = "verify every page and record of the index",
    .examples = "  sextant check\n"
                "  sextant check --quiet || sextant index --force\n",
    .options = "quiet db",
    .answer = answer,
};
