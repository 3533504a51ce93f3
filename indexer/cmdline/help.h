/* --help, --version, and what is said of a command line that makes no sense. */
#ifndef SEXTANT_CMDLINE_HELP_H
#define SEXTANT_CMDLINE_HELP_H

#include "cmdline/command.h"

enum exit_status help_overview(const struct command *const *commands, size_t count);
enum exit_status help_version(void);

/* Prints the error and where help is. `command` is NULL where none is known. */
enum exit_status help_usage_error(const struct command *command, const GError *error);

typedef enum exit_status command_runner(const struct command *command,
                                        const struct arguments *arguments);

/* Parses argv and calls `run`, unless the arguments are wrong or ask for help or the version. */
enum exit_status help_or_run(const struct command *command, int argc, char **argv,
                             command_runner *run);

#endif
