#include "cli/progress_bar.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100 * 1000 };

struct progress_bar progress_bar_new(void)
{
    return (struct progress_bar){
        .is_enabled = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
    };
}

/* A line that wraps could not be drawn over. */
static int usable_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col - 1 : 79;
}

void progress_bar_draw(struct progress_bar *bar, const struct update_progress *progress)
{
    if (!bar->is_enabled || progress->bytes_total <= 0)
        return;
    gint64 now = g_get_monotonic_time();
    if (bar->drawn_at && now - bar->drawn_at < REDRAW_MICROSECONDS)
        return;
    bar->drawn_at = now;

    /* Files may grow while they are read. */
    int percent = (int)MIN(100 * progress->bytes_done / progress->bytes_total, 100);
    g_autofree char *filled = g_strnfill((gsize)(percent * BAR_WIDTH / 100), '#');
    g_autofree char *line =
        g_strdup_printf("%3d%% [%-*s] %" PRId64 "/%" PRId64 " files", percent, BAR_WIDTH, filled,
                        progress->files_done, progress->files_total);
    fprintf(stderr, CLEAR_LINE "%.*s", usable_columns(), line);
}

void progress_bar_erase(struct progress_bar *bar)
{
    if (bar->drawn_at)
        fputs(CLEAR_LINE, stderr);
    bar->drawn_at = 0;
}
