/* The indexer and the server are programs of their own, so that a lookup loads none of their
 * libraries. */
#ifndef SEXTANT_CLI_PROGRAM_H
#define SEXTANT_CLI_PROGRAM_H

#include "cli/message.h"

/* Becomes the program `name` from this program's folder, else from ../libexec/sextant. Overwrites
 * argv[0]. Returns only on failure, which it has reported. */
enum exit_status program_exec(const char *name, char **argv);

#endif
