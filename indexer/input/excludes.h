/* What is left out by its path alone: fixed names, dotfiles, and the `exclude` patterns. Those are
 * the patterns of .gitignore, but may also be typed as paths. */
#ifndef SEXTANT_INPUT_EXCLUDES_H
#define SEXTANT_INPUT_EXCLUDES_H

#include "util/error.h"

struct excludes;

/* `patterns` ends with NULL, or is NULL; it must outlive the result. `root` is absolute. */
struct excludes *excludes_new(const char *const *patterns, const char *root, bool skips_dotfiles);
void excludes_free(struct excludes *excludes);

/* The pattern that excludes `path` itself, or NULL. The folders above it are not looked at. */
const char *excludes_match(struct excludes *excludes, const char *path, bool is_folder);

/* Whether a file or folder of this name is left out whatever the patterns say. */
bool excludes_match_name(const struct excludes *excludes, const char *name);

/* Whether either leaves out the file at `path`, or a folder above it. */
bool excludes_cover(struct excludes *excludes, const char *path);

/* Appends the patterns that have matched nothing so far. */
void excludes_list_unmatched(const struct excludes *excludes, GPtrArray *unmatched);

#endif
