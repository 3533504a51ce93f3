/* The time that a command may take, without what it spends waiting for its output to be read.
 * Safe in any number of threads. */
#ifndef SEXTANT_CLI_OUTPUT_TIME_LIMIT_H
#define SEXTANT_CLI_OUTPUT_TIME_LIMIT_H

#include <glib.h>

struct time_limit;

/* Starts the clock. The caller owns the result. */
struct time_limit *time_limit_new(guint seconds);
void time_limit_free(struct time_limit *limit);

/* Negative once the time is up; never 0. */
int time_limit_left_ms(struct time_limit *limit);

/* Both accept NULL. */
void time_limit_pause(struct time_limit *limit);
void time_limit_resume(struct time_limit *limit);

#endif
