/* Which commits the setting `revisions` names. Private to update/. */
#ifndef SEXTANT_UPDATE_REVISION_NAMES_H
#define SEXTANT_UPDATE_REVISION_NAMES_H

#include "git/objects.h"
#include "git/repository.h"
#include "update/run.h"

struct named_commit {
    const struct repository *repository; /* borrowed */
    struct commit_object commit;
};

/* A tag or branch, with its commit in each repository that has one of that name. */
struct named_revision {
    char *name;
    VECTOR(struct named_commit) commits;
    int64_t date;  /* of the newest */
    int64_t depth; /* the number of its ancestors, if another commit has the same date; else 0 */
};

static inline void named_revision_clear(struct named_revision *revision)
{
    g_free(revision->name);
    vector_release(&revision->commits);
}

DEFINE_OWNING_VECTOR(named_revision_vector, struct named_revision, named_revision_clear)

/* Newest first. `repositories` are the tree's, as heads_parse gives them. Warns of what cannot be
 * used. The caller owns the list; NULL is failure. */
named_revision_vector *revision_names_find(struct run *run, const GPtrArray *repositories,
                                           struct object_reader *reader, GError **error);

#endif
