/* The `exclude` patterns of one walk. They are those of .gitignore, but people also type them as
 * paths, and a slip must not let a file in unnoticed. */
#ifndef SEXTANT_INPUT_EXCLUDES_H
#define SEXTANT_INPUT_EXCLUDES_H

#include "util/error.h"

struct excludes;

/* `patterns` ends with NULL, or is NULL; it must outlive the result. `root` is absolute. */
struct excludes *excludes_new(const char *const *patterns, const char *root);
void excludes_free(struct excludes *excludes);

/* The pattern that excludes `path` itself, or NULL. The folders above it are not looked at. */
const char *excludes_match(struct excludes *excludes, const char *path, bool is_folder);

/* Notes a path that no rule leaves out. */
void excludes_note_kept(struct excludes *excludes, const char *path, bool is_folder);

/* After a walk of the whole tree: appends the patterns that matched nothing to `unmatched`. Fails
 * if one of them nearly matched a path that was kept. */
bool excludes_check(const struct excludes *excludes, GPtrArray *unmatched, GError **error);

#endif
