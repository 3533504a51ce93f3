/* Commands that stand in for another program, and so keep its options and exit statuses. */
#ifndef SEXTANT_CLI_COMPAT_DROP_IN_H
#define SEXTANT_CLI_COMPAT_DROP_IN_H

#include "cli/command.h"

/* The command that a link with the path `program` stands for, or NULL for any other name. */
const char *drop_in_of_link(const char *program);

/* Runs `command`, whose name is at argv[place]. A --db or --config before that place goes into the
 * environment; what follows it is the drop-in's own. */
int drop_in_run(const struct command *command, int place, int argc, char **argv);

#endif
