/* What is never compiled under some assumptions: false arms, the files that Kbuild leaves
 * out, and the headers that only those include. The search for includers is limited, and a file
 * that it cannot settle stays in. */
#ifndef SEXTANT_PREPROC_TARGET_H
#define SEXTANT_PREPROC_TARGET_H

#include "snapshot/source.h"

struct target;

/* `assumed` is as for assumptions_new, and an item `@NAME` stands for a set in the index's
 * settings. Only such a set may name a .config file, which must be in the index. Keeps only
 * `query`. The caller owns the result; NULL is failure. */
struct target *target_new(struct snapshot *snapshot, const char *const *assumed, GError **error);
void target_free(struct target *target); /* accepts NULL */

/* The names of those sets, without the @. The caller owns the list; NULL is failure. */
char **target_named_sets(struct snapshot *snapshot, GError **error);

/* Settles which of `files` are never included. */
bool target_survey(struct target *target, const file_vector *files, GError **error);

/* Whether a limit left some file unsettled. */
bool target_is_cut(const struct target *target);

/* The rest speak of surveyed files, and are safe to call from many threads. */

bool target_excludes_file(const struct target *target, const char *path);
bool target_excludes_arm(const struct target *target, struct source *source, uint32_t offset);

/* Removes from `hits` (struct hit, of a loaded file) those that are never compiled. */
void target_filter(struct target *target, struct source *source, hit_vector *hits);

/* How many it has removed; a file counts once, however often it was filtered. */
size_t target_left_out(struct target *target);

#endif
