/* Finds the files of a source tree. It reads none of them. */
#ifndef SEXTANT_INPUT_WALK_H
#define SEXTANT_INPUT_WALK_H

#include "input/tree.h"
#include "util/path.h"

/* Is told what a walk depends on, before the walk reads it. Paths are absolute. */
struct walk_observer {
    void (*on_folder)(const char *path, void *data); /* by its name in the tree */
    void (*on_input)(const char *path, void *data);  /* another file, such as a link's target */
    void *data;
};

struct walk_rules {
    const char *root;            /* absolute, with no links in it */
    const char *index_path;      /* likewise; the index and its side files are never sources */
    const char *const *excludes; /* patterns as in .gitignore; ends with NULL, or is NULL */
    const char *const *files;    /* only these, relative to the root or absolute; or NULL */
    /* Of what the other rules give, only what is at or below these paths from the root; or NULL.
     * No other folder is read. */
    const char *const *only;
    struct readers readers; /* of the index; what one of them may not read is left out */
    /* Whether an earlier walk for the same readers took this very file. A change of mode or ACL
     * changes the stamp, so neither is looked at again. May be NULL. It is called on several
     * threads, each with a `cursor` that starts at 0 and is the callee's to move. */
    bool (*was_admitted)(const char *path, struct stamp stamp, size_t *cursor, void *data);
    void *data;
    const struct walk_observer *observer; /* may be NULL */
    int64_t size_limit;
    unsigned threads; /* 0 for one a core */
    bool skips_dotfiles, skips_file_links, skips_folder_links;
    bool follow_links; /* also those that leave the root */
    bool use_gitignore;
};

/* Fills `tree`, which borrows the patterns, and which the caller releases even after a failure.
 * Fails only if the root cannot be listed, git's rules cannot be learnt, or descriptors run out:
 * other trouble with a file is that file's `problem`. */
bool tree_walk(struct tree *tree, const struct walk_rules *rules, GError **error);

#endif
