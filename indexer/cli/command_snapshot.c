#include "cli/command.h"
#include "query/status.h"

#include <signal.h>

static enum exit_status answer(struct reader *reader, const struct arguments *arguments,
                               GError **error)
{
    signal(SIGXFSZ, SIG_IGN);
    if (!query_snapshot(reader->query, arguments->operand, error))
        return EXIT_TROUBLE;
    if (!arguments_have(arguments, OPTION_QUIET))
        message_print("wrote a snapshot to %s", arguments->operand);
    return EXIT_DONE;
}

const struct command snapshot_command = {
    .name = "snapshot",
    .operand = "FILE",
    .summary = "write a compact copy of the index, which serves without the tree",
    .examples = "  sextant snapshot /srv/www/linux.db\n"
                "  sextant serve --db /srv/www/linux.db\n",
    .options = BIT(OPTION_QUIET) | BIT(OPTION_DB),
    .answer = answer,
};
