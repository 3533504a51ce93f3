/* Finds the files that a checkout of a commit would give the walk of a tree, in git's objects. It
 * reads none of them. All are tracked, so git's ignore rules leave none out. */
#ifndef SEXTANT_INPUT_COMMIT_WALK_H
#define SEXTANT_INPUT_COMMIT_WALK_H

#include "git/objects.h"
#include "git/repository.h"
#include "input/excludes.h"

struct commit_rules {
    const char *root, *index_path; /* absolute */
    struct excludes *excludes;
    bool skips_file_links;
    struct object_reader *reader;
};

struct commit_file {
    const char *path;
    const char *top;     /* of its repository; interned */
    const char *blob;    /* its id; NULL if there is a problem */
    const char *problem; /* static: why it cannot be indexed; or NULL */
    const char *target;  /* of a link: the path of the file that it leads to; else NULL */
};

/* Zero is empty. */
struct commit_tree {
    VECTOR(struct commit_file) files;
    GStringChunk *strings;
    GString *heads;      /* the commit of each repository, as in git/heads.h */
    GPtrArray *warnings; /* about submodules that are left out */
};

/* Adds the files of one repository's commit, with those of its submodules. Fails if git lacks a
 * folder of it, or if the repository is more private than the index. */
bool commit_tree_add(struct commit_tree *tree, const struct commit_rules *rules,
                     const struct repository *repository, const struct commit_object *commit,
                     GError **error);

/* After the last of those: puts the files in order of path, and follows links. */
void commit_tree_finish(struct commit_tree *tree, const struct commit_rules *rules);

void commit_tree_release(struct commit_tree *tree);

#endif
