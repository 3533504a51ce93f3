/* An index that is open for `global`, and its place. */
#ifndef SEXTANT_CLI_COMPAT_TAGGED_TREE_H
#define SEXTANT_CLI_COMPAT_TAGGED_TREE_H

#include "cli/compat/tag_files.h"
#include "snapshot/snapshot.h"

/* Zero is empty. Owns all that it points to. */
struct tagged_tree {
    struct snapshot *snapshot; /* begun */
    char *root;                /* without links, if it exists; ends with a slash */
    char *folder;              /* of GTAGS; else the root, without that slash */
    bool is_library;
};

/* The caller closes `tree` even after a failure. */
bool tagged_tree_open(struct tagged_tree *tree, const struct tag_place *place, GError **error);
void tagged_tree_close(struct tagged_tree *tree);

/* The way from the root to what `typed` names, which must exist in the tree. That of a folder ends
 * with a slash, or is "". The caller frees it; NULL is failure. */
char *tagged_tree_path(const struct tagged_tree *tree, const char *typed, GError **error);

#endif
