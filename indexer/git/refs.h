/* The tags and branches that some patterns name. */
#ifndef SEXTANT_GIT_REFS_H
#define SEXTANT_GIT_REFS_H

#include "git/git.h"
#include "util/vector.h"

struct ref {
    char *name; /* v1.0, main or origin/main; heads/main where a tag is called main too */
    char *id;   /* of a commit, or of a tag object */
};

static inline void ref_clear(struct ref *ref)
{
    g_free(ref->name);
    g_free(ref->id);
}

DEFINE_OWNING_VECTOR(ref_vector, struct ref, ref_clear)

/* `patterns` ends with NULL. Each is a glob for a short or a full name, and one that starts with
 * '!' takes back what earlier ones chose. Only a pattern with a slash chooses a remote's branch.
 * Sets `has_matched[i]` for each that matches. The caller owns the list; NULL is failure. */
ref_vector *refs_matching(const char *top, const char *const *patterns, bool *has_matched,
                          GError **error);

#endif
