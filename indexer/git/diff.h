/* Which lines of two texts differ. Lines are the index's: a BOM and the kind of line end count
 * for nothing, so a text equals its copy that git has converted. */
#ifndef SEXTANT_GIT_DIFF_H
#define SEXTANT_GIT_DIFF_H

#include "git/git.h"
#include "util/vector.h"

enum side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

/* On each side, `count` lines from `start`, which counts from 0. */
struct hunk {
    uint32_t start[SIDE_COUNT], count[SIDE_COUNT];
};
DEFINE_VECTOR(hunk_vector, struct hunk)

typedef struct diff {
    slice_vector *lines[SIDE_COUNT]; /* struct slice, into the texts, without line ends */
    hunk_vector *hunks;              /* struct hunk, in order */
    struct hunk compared;            /* the lines that were */
} Diff;

/* The texts must outlive the result, which the caller owns. NULL is failure. */
struct diff *diff_new(struct slice old, struct slice new, int64_t deadline, GError **error);
/* The same for only some lines of each. */
struct diff *diff_new_in(struct slice old, struct slice new, struct hunk lines, int64_t deadline,
                         GError **error);
void diff_free(struct diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

static inline struct slice diff_line(const struct diff *diff, enum side side, uint32_t index)
{
    return diff->lines[side]->items[index];
}

#endif
