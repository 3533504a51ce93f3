#include "cli/request/run.h"

#include "cli/request/filters.h"
#include "config/index_location.h"
#include "query/files/status.h"
#include "snapshot/files.h"
#include "snapshot/narrowing.h"

/* Begins `whole`, and gives the session the part of it that --project and --type choose. */
static bool begin(struct session *session, struct snapshot *whole, const struct command *command,
                  const struct arguments *arguments, GError **error)
{
    if (!snapshot_begin(whole, command->admits_unfinished, error))
        return false;
    const GPtrArray *projects = arguments->values[OPTION_PROJECT];
    g_auto(GStrv) types = arguments_list(arguments, OPTION_TYPE);
    session->snapshot =
        snapshot_narrow(whole, projects ? (const char *const *)projects->pdata : NULL,
                        (const char *const *)types, error);
    return session->snapshot != NULL;
}

enum exit_status session_run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *index_path = index_locate(arguments_index(arguments), &error);
    if (!index_path)
        return message_error(error);

    struct session session = {.index_path = index_path};
    struct snapshot *whole = snapshot_new(index_path);
    output_open(&session.output);
    enum exit_status status = EXIT_TROUBLE;
    if (begin(&session, whole, command, arguments, &error) &&
        (!command_takes(command, OPTION_TIME_LIMIT) ||
         (session.time_limit = filters_time_limit(arguments, &error))) &&
        (!command_takes(command, OPTION_IMPORT) ||
         filters_measures(arguments, command_lists(command, OPTION_SORT), &session, &error)))
        status = command->answer(&session, arguments, &error);
    if (status != EXIT_TROUBLE && !error && !snapshot_confirm(whole, &error))
        status = EXIT_TROUBLE;
    g_clear_pointer(&session.time_limit, time_limit_free);
    snapshot_free(whole);

    if (error)
        message_error(error);
    return output_close(&session.output, status);
}
