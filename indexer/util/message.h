/* What a program says on stderr, and how it ends. */
#ifndef SEXTANT_UTIL_MESSAGE_H
#define SEXTANT_UTIL_MESSAGE_H

#include <glib.h>

enum exit_status { EXIT_DONE = 0, EXIT_NOTHING_FOUND = 1, EXIT_TROUBLE = 2 };

/* Prints "sextant: ", the message with its control bytes made visible, and a line end. */
void message_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Keeps this thread's messages back until message_take. Holding again drops those so far. */
void message_hold(void);

/* Ends that, and gives the messages, which the caller frees with g_strfreev. NULL without a hold.
 */
char **message_take(void);

/* Prints the error, which stays the caller's, and returns EXIT_TROUBLE. */
enum exit_status message_error(const GError *error);

/* The ending of a noun that follows `count`: "" or "s". */
const char *message_plural(gint64 count);

#endif
