/* Brings an index up to date with its source tree, creating it if need be. */
#ifndef SEXTANT_UPDATE_UPDATE_H
#define SEXTANT_UPDATE_UPDATE_H

#include "base/error.h"
#include "store/status.h"

struct update_progress {
    int64_t files_done, files_total; /* of the files that must be read */
    int64_t bytes_done, bytes_total;
};

struct update_request {
    const char *index_path; /* missing folders are made */
    /* The source tree. NULL means the one that the index remembers, else `default_root`. */
    const char *root;
    const char *default_root;
    /* Only these files, relative to the root or absolute; ends with NULL. NULL walks the tree. */
    const char *const *files;
    unsigned threads; /* 0 for one a core */
    bool force;       /* accept an index of another root */

    /* Both may be NULL, and are called on the caller's thread. */
    void (*on_progress)(const struct update_progress *progress, void *data);
    /* For what this run met, but not for binaries: skipping those is routine. */
    void (*on_problem)(const struct file_problem *problem, void *data);
    void *data;
};

/* On success fills `status` with the index as published. On failure readers keep what they had. */
bool update_run(const struct update_request *request, struct index_status *status, GError **error);

#endif
