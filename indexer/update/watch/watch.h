/* Keeps an index up to date for as long as the process lives.
 *
 * Each run tells the watcher which folders it enters, before it lists them, so no change falls
 * between a walk and its watches. A few changed paths are updated singly. Whatever may change more
 * than its own path, and whatever leaves a doubt, leads to a whole run. The index is locked only
 * during a run. */
#ifndef SEXTANT_UPDATE_WATCH_WATCH_H
#define SEXTANT_UPDATE_WATCH_WATCH_H

#include "update/update.h"

/* Makes the run that `request` asks for, and then watches. Calls `on_update` after that run, and
 * after each later whole one that changed something. Returns only if the first run fails or the
 * index is removed: any other failure is a warning, and is tried again. */
void update_watch(const struct update_request *request,
                  void (*on_update)(const struct index_status *status, void *data), GError **error);

#endif
