#include "cli/output/time_limit.h"

struct time_limit {
    int seconds;
    GMutex lock; /* for the timer */
    GTimer *timer;
};

struct time_limit *time_limit_new(guint seconds)
{
    struct time_limit *limit = g_new(struct time_limit, 1);
    *limit = (struct time_limit){.seconds = (int)seconds, .timer = g_timer_new()};
    g_mutex_init(&limit->lock);
    return limit;
}

void time_limit_free(struct time_limit *limit)
{
    g_mutex_clear(&limit->lock);
    g_timer_destroy(limit->timer);
    g_free(limit);
}

int time_limit_left_ms(struct time_limit *limit)
{
    g_mutex_lock(&limit->lock);
    double left_ms = 1000 * (limit->seconds - g_timer_elapsed(limit->timer, NULL));
    g_mutex_unlock(&limit->lock);
    return left_ms < 1 ? -1 : (int)left_ms;
}

static void change_timer(struct time_limit *limit, void (*change)(GTimer *))
{
    if (!limit)
        return;
    g_mutex_lock(&limit->lock);
    change(limit->timer);
    g_mutex_unlock(&limit->lock);
}

void time_limit_pause(struct time_limit *limit)
{
    change_timer(limit, g_timer_stop);
}

void time_limit_resume(struct time_limit *limit)
{
    change_timer(limit, g_timer_continue);
}
