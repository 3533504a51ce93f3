/* The commands that answer a question about the code. A line here puts one on the command line, in
 * its help and completion, and in MCP and the API. */
#ifndef SEXTANT_CLI_COMMANDS_TABLE_H
#define SEXTANT_CLI_COMMANDS_TABLE_H

#include "cmdline/command.h"

#include <jansson.h>

/* Ends with NULL. */
extern const struct command *const lookup_commands[];

/* Below, `offer` is OFFERED_IN_API or OFFERED_IN_MCP. */

/* NULL, with ERROR_NOT_FOUND, if that server lacks it. */
const struct command *served_command_named(const char *name, enum option_flag offer,
                                           GError **error);

/* An array with the `name`, `description` and `inputSchema` of each. The caller owns it. */
json_t *served_commands_json(enum option_flag offer);

#endif
