/* The tags and branches that an index holds beside its work tree. */
#ifndef SEXTANT_STORE_REVISIONS_H
#define SEXTANT_STORE_REVISIONS_H

#include "store/store.h"

struct indexed_revision {
    int64_t id; /* within a generation */
    char *name;
    char *commit; /* its id; of the first repository, where several have the name */
    int64_t date; /* of that commit, in seconds since the epoch */
    int64_t files;
    int64_t state, digest; /* see store/writing/revision_writer.h */
};

static inline void indexed_revision_clear(struct indexed_revision *revision)
{
    g_free(revision->name);
    g_free(revision->commit);
}

DEFINE_OWNING_VECTOR(revision_vector, struct indexed_revision, indexed_revision_clear)

/* Oldest first. The caller owns the list; NULL is failure. */
revision_vector *store_revisions(struct store *store, GError **error);

/* Until store_end, the files, postings and heads are those of this revision; for 0, of the work
 * tree. A revision's files all have its date. */
bool store_pick_revision(struct store *store, int64_t id, GError **error);

/* The id that was picked, or 0. */
int64_t store_picked_revision(const struct store *store);

#endif
