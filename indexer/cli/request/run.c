#include "cli/request/run.h"

#include "cli/request/filters.h"
#include "config/index_location.h"
#include "query/files/status.h"
#include "snapshot/files.h"
#include "snapshot/fresh.h"
#include "snapshot/narrowing.h"
#include "snapshot/revisions.h"

struct question {
    const struct command *command;
    const struct arguments *arguments;
    struct session *session;
    enum exit_status status;
    GError *error;
};

/* Gives the session the part of `whole` that --project and --type choose. */
static bool narrow(struct session *session, struct snapshot *whole,
                   const struct arguments *arguments, GError **error)
{
    const GPtrArray *projects = arguments->values[OPTION_PROJECT];
    g_auto(GStrv) types = arguments_list(arguments, OPTION_TYPE);
    session->snapshot =
        snapshot_narrow(whole, projects ? (const char *const *)projects->pdata : NULL,
                        (const char *const *)types, error);
    return session->snapshot != NULL;
}

/* A fresh_question: whatever an earlier call left is dropped. */
static bool ask(struct snapshot *whole, void *data)
{
    struct question *question = data;
    const struct command *command = question->command;
    const struct arguments *arguments = question->arguments;
    struct session *session = question->session;
    GError **error = &question->error;
    g_clear_error(error);
    g_string_truncate(session->output.text, 0);
    session->bounds.rows = session->bounds.shown = 0;
    message_hold();

    question->status = EXIT_TROUBLE;
    if (narrow(session, whole, arguments, error) &&
        (!(session->seconds || command_takes(command, OPTION_TIME_LIMIT)) ||
         (session->time_limit = filters_time_limit(arguments, session->seconds, error))) &&
        (!command_takes(command, OPTION_IMPORT) ||
         filters_measures(arguments, command_lists(command, OPTION_SORT), session, error)) &&
        filters_bounds(command, arguments, session, error))
        question->status = command->answer(session, arguments, error);
    if (question->status == EXIT_NOTHING_FOUND &&
        !filters_mention_unknown_paths(arguments, whole, error))
        question->status = EXIT_TROUBLE;
    g_clear_pointer(&session->time_limit, time_limit_free);
    return question->status != EXIT_NOTHING_FOUND &&
           !g_error_matches(*error, SEXTANT_ERROR, ERROR_NOT_FOUND);
}

enum exit_status session_answer(struct session *session, struct snapshot *whole,
                                const struct command *command, const struct arguments *arguments,
                                GError **error)
{
    struct question question = {command, arguments, session, EXIT_TROUBLE, NULL};
    if (!snapshot_pick_revision(whole, arguments_value(arguments, OPTION_REV), error))
        return EXIT_TROUBLE;
    g_autofree char *warning = NULL;
    if (!command_takes(command, OPTION_AS_INDEXED) || arguments_have(arguments, OPTION_AS_INDEXED))
        ask(whole, &question);
    else if (session->is_thorough || command->is_thorough)
        warning = snapshot_ask_fresh_thoroughly(whole, ask, &question);
    else
        warning = snapshot_ask_fresh(whole, ask, &question);
    if (warning)
        message_print("%s", warning);
    if (question.error)
        g_propagate_error(error, question.error);
    else if (question.status != EXIT_TROUBLE && !snapshot_confirm(whole, error))
        return EXIT_TROUBLE;
    return question.status;
}

/* Prints the number for --count, or says what --limit left out. */
static void report_bounds(struct session *session, const struct arguments *arguments)
{
    size_t rows = session->bounds.rows, left = session_rows_left(session);
    if (session_only_counts(session))
        g_string_append_printf(
            session->output.text,
            arguments_have(arguments, OPTION_JSON) ? "{\"count\":%zu}\n" : "%zu\n", rows);
    else if (left)
        message_print("%zu more left out by --limit, of %zu", left, rows);
}

enum exit_status session_run(const struct command *command, const struct arguments *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *index_path = index_locate(arguments_index(arguments), &error);
    if (!index_path)
        return message_error(error);

    struct session session = {.index_path = index_path,
                              .bounds = {.limit = SIZE_MAX, .byte_limit = SIZE_MAX}};
    struct snapshot *whole = snapshot_new(index_path);
    output_open(&session.output);
    enum exit_status status = snapshot_begin(whole, command->admits_unfinished, &error)
                                  ? session_answer(&session, whole, command, arguments, &error)
                                  : EXIT_TROUBLE;
    snapshot_free(whole);
    if (status != EXIT_TROUBLE)
        report_bounds(&session, arguments);

    g_auto(GStrv) messages = message_take();
    status = output_close(&session.output, status);
    for (char **message = messages; message && *message; message++)
        message_print("%s", *message);
    if (error)
        message_error(error);
    return status;
}
