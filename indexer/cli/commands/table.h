/* The commands that answer a question about the code. The command line, its help and completion
 * have them all. MCP and the API have those with a description. */
#ifndef SEXTANT_CLI_COMMANDS_TABLE_H
#define SEXTANT_CLI_COMMANDS_TABLE_H

#include "cmdline/command.h"

/* Ends with NULL. */
extern const struct command *const lookup_commands[];

/* One with a description; else NULL, with ERROR_NOT_FOUND. */
const struct command *served_command_named(const char *name, GError **error);

#endif
