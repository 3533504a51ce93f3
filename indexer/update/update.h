/* Brings an index up to date with its source tree, creating it if need be. */
#ifndef SEXTANT_UPDATE_UPDATE_H
#define SEXTANT_UPDATE_UPDATE_H

#include "config/configuration.h"
#include "input/walk.h"
#include "store/shards/shard.h"
#include "store/status.h"
#include "update/pipeline/progress.h"

struct update_request {
    const char *index_path; /* missing folders are made */
    bool needs_index;       /* make nothing: that path is the real one of an index */
    /* The source tree. NULL means the one that the index remembers, else `default_root`. */
    const char *root;
    const char *default_root;
    bool default_root_is_guess; /* not good enough for an index that has lost its own */
    bool root_is_found;         /* a sextant.conf that nobody named chose it */

    /* If this one is not for the root, the root's own is read. */
    const struct configuration *configuration;
    const struct settings *options;
    bool forget[SETTING_COUNT];
    /* The list that `options` names for files-from, ending with NULL; or NULL. */
    const char *const *files;

    struct shard_place shard; /* if it has a count, `index_path` is that of a shard */

    bool force; /* change the root, empty the index or a project, rebuild after damage */
    bool wait;  /* for another run to end */
    const struct walk_observer *observer; /* see update/watch/watch.h; else NULL */

    /* These are called on the caller's thread. */
    void (*on_progress)(const struct update_progress *progress, void *data);
    /* For what this run met, but not for binaries: skipping those is routine. A problem is not
     * new if the run before had it too. */
    void (*on_problem)(const struct file_problem *problem, bool is_new, void *data);
    void (*on_warning)(const char *message, bool is_new, void *data);
    void *data;
};

/* On success fills `status` with the index as published. On failure readers keep what they had,
 * unless the message says otherwise. Ends with the paths that update_paths left to it. */
bool update_run(const struct update_request *request, struct index_status *status, GError **error);

/* Updates what was added, changed or deleted at or below `paths` (absolute, ending with NULL), by
 * the rules that the index remembers. Walks nothing else, merges nothing large and runs no
 * compiler; but if a file has become private or left out, a whole run follows. Of
 * `request`, only `index_path`, `wait` and the callbacks count.
 *
 * If another run holds the index, leaves the paths to it and sets `*is_queued`. `error` is not
 * NULL. */
bool update_paths(const struct update_request *request, const char *const *paths, bool *is_queued,
                  GError **error);

/* For whoever holds the index's `lock`, at the end: updates the paths that update_paths has left
 * meanwhile, and closes the lock. Accepts -1. If `warns`, a failure goes to `on_warning`. */
void update_unlock(const struct update_request *request, const char *index_path, int lock,
                   bool warns);

/* The same as update_paths, for a watcher. It waits for another run rather than leave the paths to
 * it, since its observer must see the walk. */
bool update_observed_paths(const struct update_request *request, char **paths, GError **error);

#endif
