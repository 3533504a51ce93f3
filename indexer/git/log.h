/* Commits, newest first, with the files that each changed. */
#ifndef SEXTANT_GIT_LOG_H
#define SEXTANT_GIT_LOG_H

#include "git/repository.h"
#include "util/vector.h"

struct change {
    char status;             /* git's: A, C, M, D, T or R; M where a merge's parents differ in it */
    const char *statuses;    /* one against each parent */
    const char *name;        /* after the commit */
    const char *old_name;    /* if it was renamed or copied, else NULL */
    bool is_of_earlier_file; /* in a file's log: of one that had the name, and was deleted */
};
DEFINE_VECTOR(change_vector, struct change)

struct commit {
    const char *id;
    const char *parents; /* ids, parted by blanks */
    const char *author;
    int64_t time; /* of authorship, in seconds since the epoch */
    int64_t commit_time;
    const char *message;
    guint first_change, change_count;
    bool is_boundary; /* a shallow clone lacks its parents, so git says that it adds every file */
};
DEFINE_VECTOR(commit_vector, struct commit)

/* All strings point into `outputs`. */
typedef struct log {
    GPtrArray *outputs; /* GBytes */
    commit_vector *commits;
    change_vector *changes;
    bool is_cut_short;
} Log;

/* An empty one. The caller owns it. */
struct log *log_new(void);

/* Runs git log from `start`, a commit or a range, with further `options` (ending with NULL), on the
 * file or folder `name`; "" is everything. At the deadline it keeps what it has. NULL is failure.
 */
struct log *log_read(const struct repository *repository, const char *start,
                     const char *const *options, const char *name, int64_t deadline,
                     GError **error);

/* The same from several `starts`, on several `names`; both end with NULL, and no names is
 * everything. */
struct log *log_read_several(const struct repository *repository, const char *const *starts,
                             const char *const *options, const char *const *names, int64_t deadline,
                             GError **error);
void log_free(struct log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)

static inline const struct commit *log_commit(const struct log *log, guint index)
{
    return &log->commits->items[index];
}

static inline const struct change *log_change(const struct log *log, const struct commit *commit,
                                              guint index)
{
    return &log->changes->items[commit->first_change + index];
}

/* What `commit` did to the file `name`; NULL if nothing. */
const struct change *log_change_of(const struct log *log, const struct commit *commit,
                                   const char *name);

/* The first line of the message. */
static inline struct slice commit_subject(const struct commit *commit)
{
    return (struct slice){commit->message, strcspn(commit->message, "\r\n")};
}

#endif
