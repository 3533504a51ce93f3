/* Runs a command that reads the index. */
#ifndef SEXTANT_CLI_REQUEST_RUN_H
#define SEXTANT_CLI_REQUEST_RUN_H

#include "cli/output/session.h"
#include "cmdline/command.h"

/* Finds and opens the index, has the command answer, and prints the answer or the error. */
enum exit_status session_run(const struct command *command, const struct arguments *arguments);

/* Has the command answer from `whole`, which has begun, into a session that has its output and its
 * bounds. The caller then takes its messages with message_take. */
enum exit_status session_answer(struct session *session, struct snapshot *whole,
                                const struct command *command, const struct arguments *arguments,
                                GError **error);

#endif
