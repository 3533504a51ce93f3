/* The files of a source tree, as a walk has found them. */
#ifndef SEXTANT_INPUT_TREE_H
#define SEXTANT_INPUT_TREE_H

#include "util/encoding.h"
#include "util/permissions.h"
#include "util/stamp.h"
#include "util/vector.h"

/* The problem of a file or folder that is left out because some reader of the index may not read
 * it. */
#define PROBLEM_PRIVATE "it is private, and the index is not"

#define PROBLEM_LINK_TO_LEFT_OUT "a link to a file that is left out"
#define PROBLEM_LINK_LEAVES_ROOT "a link that leaves the root (see --follow-links)"
#define PROBLEM_LISTED_BUT_IGNORED \
    "git ignores it; to index it, give the list with --files-from or --config"

/* Whether a problem says that readers are not meant to see the file, by a permission or a rule,
 * rather than that it cannot be indexed. Accepts NULL. */
bool problem_withholds(const char *problem);

struct tree_file {
    const char *path; /* relative to the root */
    struct stamp stamp;
    const char *problem;      /* why it cannot be indexed, or NULL; it may then be a folder */
    bool is_link;             /* one that the rules allow */
    bool needs_stamp;         /* only during the walk */
    struct encoding encoding; /* see input/encodings.h */
};

struct tree {
    VECTOR(struct tree_file) files; /* in bytewise order of path, each once */
    GStringChunk *strings;          /* what the files point to */
    VECTOR(const char *) warnings;
    GPtrArray *unmatched;           /* the exclude patterns that matched nothing in a whole walk */
    struct readers private_readers; /* those who may read all that was left out as private */
    bool may_nest_repositories;     /* false if no folder below the root has a .git */
    /* What exclude patterns and git's rules left out: */
    const char *first_excluded; /* a path, or NULL */
    const char *excluded_by;    /* its pattern; NULL for git */
    GHashTable *trimmed_tops;   /* the first component of every such path */
};

void tree_release(struct tree *tree);

/* Puts the files in order, and keeps the first of each path. */
void tree_sort(struct tree *tree);

/* The one at `path`, or NULL. */
const struct tree_file *tree_find(const struct tree *tree, const char *path);

/* Whether any of its files has no problem. */
bool tree_has_source(const struct tree *tree);

/* The problem of a file that is too large. The caller owns the text. */
char *tree_explain_size_limit(int64_t size_limit);

/* Which rule left out `first_excluded`. The caller owns the text. */
char *tree_explain_exclusion(const struct tree *tree, const char *root);

#endif
