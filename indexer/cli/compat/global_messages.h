/* How `global` and `gtags` complain, and end. */
#ifndef SEXTANT_CLI_COMPAT_GLOBAL_MESSAGES_H
#define SEXTANT_CLI_COMPAT_GLOBAL_MESSAGES_H

#include "util/error.h"

enum global_status { GLOBAL_DONE, GLOBAL_FAILED, GLOBAL_MISUSED, GLOBAL_NO_TAGS };

/* Prints "PROGRAM: MESSAGE." on stderr, and gives `status`. */
enum global_status global_complain(const char *program, enum global_status status,
                                   const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Likewise for an error, with the status that its code calls for. */
enum global_status global_report(const char *program, const GError *error);

/* For -q: hides all messages from now on, also those of the programs that we start. */
void global_silence(void);

/* Prints `text` on stdout. */
enum global_status global_print(const char *text);
enum global_status global_print_version(const char *program);

#endif
