/* The commit that last changed each line of a text. */
#ifndef SEXTANT_GIT_BLAME_H
#define SEXTANT_GIT_BLAME_H

#include "git/repository.h"

struct origin {
    char *id; /* NULL for lines that are not committed */
    char *author, *subject;
    int64_t time;
    bool is_boundary; /* a shallow clone ends here, so the line may be older */
};

typedef struct blame {
    GPtrArray *lines;    /* const struct origin *; NULL where time ran out */
    u32_vector numbers;  /* of each line in the text that its commit left */
    GHashTable *origins; /* owns them, by id */
    bool is_cut_short;
} Blame;

/* Annotates `text`, a version of the file that `commit` has as `name`: lines that the commit lacks
 * are not committed. Lines are counted as the index does. `encoding` is declared for the
 * commit's bytes, or is NULL. NULL is failure. */
struct blame *blame_new(const struct repository *repository, const char *commit, const char *name,
                        const char *encoding, struct slice text, int64_t deadline, GError **error);
void blame_free(struct blame *blame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blame, blame_free)

#endif
