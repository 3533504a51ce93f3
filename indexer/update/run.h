/* The state of one run, and its walk of the tree. Private to update/. */
#ifndef SEXTANT_UPDATE_RUN_H
#define SEXTANT_UPDATE_RUN_H

#include "update/changes.h"
#include "update/setup.h"
#include "update/shard_run.h"

#define UNMATCHED_EXCLUDE_FORMAT "the exclude pattern '%s' matches nothing"

struct run {
    const struct update_request *request; /* NULL for a dry run, which changes nothing */
    int64_t started;                      /* monotonic */
    struct setup setup;
    char **scope;            /* the paths from the root that it is confined to, or NULL */
    bool extends_piped_list; /* by `scope`, since the user named those paths */
    struct store *store;
    struct tree tree;
    struct readers admitted_readers; /* those for whom it was walked */
    struct shard_run *shard;         /* NULL unless it makes a shard */
    file_state_vector known;
    GStringChunk *known_strings;
    GOnce reading_known;
    char *earlier_readers; /* as store_readers gives them */
    char *readers;         /* for the publication */
    char *heads;           /* likewise */
    job_vector jobs;
    struct publication publication;
};

static inline int64_t run_setting(const struct run *run, enum setting which)
{
    return settings_number(&run->setup.settings, which);
}

/* The files that it indexes. */
static inline struct tree *run_share(struct run *run)
{
    return run->shard ? &run->shard->share : &run->tree;
}

/* Unless it is a dry run, run_end closes `store`. `setup` and `scope` stay the caller's to free. */
void run_start(struct run *run, struct store *store);
void run_end(struct run *run);

/* Fills `tree` with the files that the rules admit, and `known` with those that the index has. */
bool run_walk(struct run *run, GError **error);

/* Adds to the warnings of the walk. */
void run_warn(struct run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
