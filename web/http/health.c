#include "web/http/health.h"

#include "query/files/status.h"

static struct {
    GMutex lock;
    GError *damage;     /* the last that a page met, or NULL */
    struct stamp stamp; /* of the index at that time */
} noted;

void health_note_failure(const struct snapshot *snapshot, const GError *error)
{
    if (!g_error_matches(error, SEXTANT_ERROR, ERROR_CORRUPT))
        return;
    g_mutex_lock(&noted.lock);
    g_clear_error(&noted.damage);
    noted.damage = g_error_copy(error);
    noted.stamp = snapshot_stamp(snapshot);
    g_mutex_unlock(&noted.lock);
}

bool health_check(struct snapshot *snapshot, GError **error)
{
    g_mutex_lock(&noted.lock);
    bool is_damaged = noted.damage && stamp_equal(noted.stamp, snapshot_stamp(snapshot));
    if (is_damaged)
        g_propagate_error(error, g_error_copy(noted.damage));
    g_mutex_unlock(&noted.lock);
    return !is_damaged && query_check_briefly(snapshot, error);
}
