/* The files that differ between two commits, or between a commit and the work tree. */
#ifndef SEXTANT_GIT_TREE_DIFF_H
#define SEXTANT_GIT_TREE_DIFF_H

#include "git/diff.h"
#include "git/repository.h"

/* A record of git's raw format, ":MODE MODE OLD-BLOB NEW-BLOB STATUS", and its names. */
struct raw_change {
    unsigned modes[SIDE_COUNT]; /* as st_mode; 0 on a side that lacks the file */
    struct slice blobs[SIDE_COUNT];
    char status;
    const char *name, *old_name; /* the same, but for a rename or a copy */
};
DEFINE_VECTOR(raw_change_vector, struct raw_change)

enum { MODE_SUBMODULE = 0160000 };

/* Takes the next record from `rest`, and borrows from it. */
bool raw_change_next(struct slice *rest, struct raw_change *change);

/* The records between two commits; `old` is NULL if `new` has no parent. `more` holds options, and
 * perhaps `--` and names. The caller owns the result; NULL is failure. */
GBytes *tree_diff(const struct repository *repository, const char *old, const char *new,
                  const char *const *more, int64_t deadline, GError **error);

/* Likewise, a record for each file of a commit, with that file as its old side. */
GBytes *tree_files(const struct repository *repository, const char *commit, int64_t deadline,
                   GError **error);

/* Adds to the set `names`, which frees them, the files of the work tree that may differ from those
 * of `commit`, with the untracked ones that git does not ignore. `commit` may be NULL. */
bool work_tree_add_touched(const struct repository *repository, const char *commit,
                           GHashTable *names, int64_t deadline, GError **error);

#endif
