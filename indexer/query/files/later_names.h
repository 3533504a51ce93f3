/* Where some files went after a commit. A file's old text is withheld if it was later moved or
 * copied to a name that the index leaves out. */
#ifndef SEXTANT_QUERY_FILES_LATER_NAMES_H
#define SEXTANT_QUERY_FILES_LATER_NAMES_H

#include "query/files/left_out.h"

typedef struct later_names LaterNames;

/* Follows the files `names` through the commits that `tips` descend from and `start` does not. Both
 * lists end with NULL. Borrows `rules`. The caller owns the result; NULL is failure. */
struct later_names *later_names_new(const struct repository *repository, struct left_out *rules,
                                    const char *start, const char *const *tips,
                                    const char *const *names, int64_t deadline, GError **error);
void later_names_free(struct later_names *later);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaterNames, later_names_free)

/* Of one of those names: whether its text went on to a name that is left out; and the name that its
 * last rename gave it, which is borrowed. */
bool later_names_withhold(const struct later_names *later, const char *name);
const char *later_names_last(const struct later_names *later, const char *name);

#endif
