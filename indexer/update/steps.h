/* The steps of one run, in order: walk, read, compile, publish and tidy. The caller holds the
 * index's lock. Private to update/. */
#ifndef SEXTANT_UPDATE_STEPS_H
#define SEXTANT_UPDATE_STEPS_H

#include "update/run.h"

/* `run` has its `request`, and a `setup` from setup_prepare, which stays the caller's to free. */
bool steps_run_whole(struct run *run, struct index_status *status, GError **error);

/* Updates `paths`, which are absolute and end with NULL. Unless a watcher has observed them, they
 * join a list of files that came through a pipe. */
bool steps_run_paths(const struct update_request *request, const char *index_path, char **paths,
                     bool is_observed, GError **error);

#endif
