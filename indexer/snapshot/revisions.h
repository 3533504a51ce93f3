/* Which list of files a snapshot has: the work tree's, or that of an indexed tag or branch. Nothing
 * that asks the snapshot afterwards needs to know. */
#ifndef SEXTANT_SNAPSHOT_REVISIONS_H
#define SEXTANT_SNAPSHOT_REVISIONS_H

#include "snapshot/snapshot.h"
#include "store/revisions.h"

/* Oldest first; borrowed until snapshot_end. NULL is failure. */
const revision_vector *snapshot_revisions(struct snapshot *snapshot, GError **error);

/* The one that has this name, or whose commit's id starts so; borrowed likewise. Fails with
 * ERROR_NOT_FOUND, and gives the close names. */
const struct indexed_revision *snapshot_find_revision(struct snapshot *snapshot, const char *name,
                                                      GError **error);

/* Makes a snapshot that has just begun one of that revision, until snapshot_end. With NULL or "",
 * it stays as it is. A revision has none of the compiler's facts. */
bool snapshot_pick_revision(struct snapshot *snapshot, const char *name, GError **error);

/* The one that was picked; NULL for the work tree. */
const struct indexed_revision *snapshot_revision(struct snapshot *snapshot);

/* Another snapshot of the same generation, not narrowed, which has `revision`; with NULL, the work
 * tree as it was indexed. The caller frees it with snapshot_free. NULL is failure. */
struct snapshot *snapshot_open_revision(struct snapshot *snapshot,
                                        const struct indexed_revision *revision, GError **error);

#endif
