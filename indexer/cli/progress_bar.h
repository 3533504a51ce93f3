/* One line on stderr that is drawn over and over, where stderr is a terminal. */
#ifndef SEXTANT_CLI_PROGRESS_BAR_H
#define SEXTANT_CLI_PROGRESS_BAR_H

#include "update/update.h"

struct progress_bar {
    bool is_enabled;
    gint64 drawn_at; /* monotonic time; 0 while the bar is not on the screen */
};

struct progress_bar progress_bar_new(void);

/* Cheap to call often: it draws at most ten times a second. */
void progress_bar_draw(struct progress_bar *bar, const struct update_progress *progress);

/* Makes room for a message. */
void progress_bar_erase(struct progress_bar *bar);

#endif
