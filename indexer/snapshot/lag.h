/* How far an index is behind its tree. */
#ifndef SEXTANT_SNAPSHOT_LAG_H
#define SEXTANT_SNAPSHOT_LAG_H

#include "snapshot/snapshot.h"
#include "update/pending.h"

struct lag {
    int64_t added, changed, removed; /* files, as the next run would count them */
};

/* Reads every file whose stamp has changed. Fails if the tree is not at hand, or cannot be walked.
 */
bool snapshot_lag(struct snapshot *snapshot, struct lag *lag, GError **error);

/* Fails with ERROR_NOT_FOUND if the root is missing, unreadable, empty as a mount point may be, or
 * plainly another folder. */
bool snapshot_find_tree(struct snapshot *snapshot, GError **error);

/* Whether `read`, which is that of `file`, differs from what the index holds. A failure shows in
 * snapshot_confirm. */
bool lag_is_change(struct snapshot *snapshot, const struct pending_file *file,
                   const struct pending_text *read);

#endif
