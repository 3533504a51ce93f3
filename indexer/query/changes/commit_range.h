/* From what a user typed to two commits of one repository. */
#ifndef SEXTANT_QUERY_CHANGES_COMMIT_RANGE_H
#define SEXTANT_QUERY_CHANGES_COMMIT_RANGE_H

#include "git/log.h"
#include "git/tree_diff.h"
#include "snapshot/snapshot.h"

struct range_request {
    const char *text; /* REV, A..B or A...B, as for git diff */
    /* Where there are several repositories, the one around this path is asked first, then those
     * that have a file which the snapshot admits and `paths` pass. Each may be NULL. */
    const char *place;
    const char *const *paths;
    /* For a reader on another machine: only the indexed history can be reached, by ids, HEAD and
     * the names of indexed revisions, each with any ~N and ^N. Else git reads the text. */
    bool is_kept_to_index;
    int64_t deadline;
};

typedef struct commit_range {
    struct repository *repository;
    char *commits[SIDE_COUNT]; /* ids. For REV the old one is its first parent, or NULL. */
    struct log *log;           /* for REV, of that commit alone and without its files; else NULL */
} CommitRange;

/* The caller owns the result. An unknown revision is ERROR_NOT_FOUND, with the close names. */
struct commit_range *commit_range_new(struct snapshot *snapshot,
                                      const struct range_request *request, GError **error);
void commit_range_free(struct commit_range *range);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommitRange, commit_range_free)

/* Whether the repository's head is known to descend from each of `commits` that is not NULL. */
bool commits_are_in_history(const struct repository *repository,
                            const char *const commits[SIDE_COUNT], int64_t deadline);

/* Sets `*is_indexed` to whether the recorded commit, or an indexed revision, descends from `id`. */
bool commit_is_indexed(struct snapshot *snapshot, const struct repository *repository,
                       const char *id, int64_t deadline, bool *is_indexed, GError **error);

#endif
