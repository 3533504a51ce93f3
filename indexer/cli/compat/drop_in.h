/* Commands that stand in for another program, and so keep its options and exit statuses. */
#ifndef SEXTANT_CLI_COMPAT_DROP_IN_H
#define SEXTANT_CLI_COMPAT_DROP_IN_H

#include "cmdline/command.h"

#include <stdbool.h>

/* The command that a link with the path `program` stands for, or NULL for any other name. */
const char *drop_in_of_link(const char *program);

/* Runs `command`, whose name is at argv[place]. A --db or --config before that place goes into the
 * environment; what follows it is the drop-in's own. */
int drop_in_run(const struct command *command, int place, int argc, char **argv);

/* What stood before the command's name, as in `sextant --db FILE global`. A drop-in's own options
 * are those of its original, which leave no room for these. */
extern struct index_choice drop_in_index;

/* For a program that a drop-in starts, so that it means the same index. The caller frees it. */
char **drop_in_environment(void);

/* Runs `sextant index ARGUMENTS` (which end with NULL) and waits. It shares our stdin and stderr,
 * where it explains any failure. */
bool indexing_run(const char *const *arguments);

/* Updates one added, changed or deleted path, absolute or relative to the working directory.
 * If another run holds the index, returns at once, and that run does it. */
bool indexing_update_path(const char *index_path, const char *path);

#endif
