#include "cli/output/paths.h"
#include "cli/output/session.h"
#include "cmdline/command.h"
#include "query/files/status.h"

#include <signal.h>

static enum exit_status answer(struct session *session, const struct arguments *arguments,
                               GError **error)
{
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GPtrArray) replaced = g_ptr_array_new_with_free_func(g_free);
    if (!paths_check_output(session->snapshot, arguments->operand, error) ||
        !query_snapshot(session->snapshot, arguments->operand, replaced, error))
        return EXIT_TROUBLE;
    for (guint i = 0; i < replaced->len; i++)
        message_print("the import '%s' that was made into %s is replaced by the index's own",
                      (const char *)replaced->pdata[i], arguments->operand);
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
    .options = "quiet db",
    .answer = answer,
};
