/* Turns inotify's events into the paths that need an update. Private to this folder. */
#ifndef SEXTANT_UPDATE_WATCH_WATCHER_H
#define SEXTANT_UPDATE_WATCH_WATCHER_H

#include "input/walk.h"

struct watcher;

/* `configuration` is the absolute path of a sextant.conf to watch too, or NULL; it is borrowed.
 * The caller owns the result. */
struct watcher *watcher_new(const char *configuration);
void watcher_free(struct watcher *watcher);

/* Watches whatever a walk tells it of. It lasts as long as the watcher. */
const struct walk_observer *watcher_observer(const struct watcher *watcher);

/* Passes over events of the index at the real path `index_path`, which is borrowed. */
void watcher_ignore_index(struct watcher *watcher, const char *index_path);

/* After a whole walk: stops watching what no walk has met since watcher_wait. */
void watcher_drop_unvisited(struct watcher *watcher);

/* Why it has given up, and only waits from now on; else NULL. */
const char *watcher_trouble(const struct watcher *watcher);

/* Waits for changes, and gives their absolute paths, which the caller frees with g_strfreev.
 * NULL asks for a whole run, as when `patience_ms` pass with none. */
char **watcher_wait(struct watcher *watcher, int64_t patience_ms);

#endif
