/* Finds the files of a source tree. It reads none of them. */
#ifndef SEXTANT_INPUT_WALK_H
#define SEXTANT_INPUT_WALK_H

#include "util/encoding.h"
#include "util/path.h"
#include "util/permissions.h"
#include "util/stamp.h"
#include "util/vector.h"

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

/* The problem of a file or folder that is left out because of `readers`. */
#define PROBLEM_PRIVATE "it is private, and the index is not"

#define PROBLEM_LINK_TO_LEFT_OUT "a link to a file that is left out"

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

/* Fills `tree`, which borrows the patterns, and which the caller releases even after a failure.
 * Fails only if the root cannot be listed, git's rules cannot be learnt, or descriptors run out:
 * other trouble with a file is that file's `problem`. */
bool tree_walk(struct tree *tree, const struct walk_rules *rules, GError **error);
void tree_release(struct tree *tree);

/* The one at `path`, or NULL. */
const struct tree_file *tree_find(const struct tree *tree, const char *path);

/* The problem of a file that is too large. The caller owns the text. */
char *walk_explain_size_limit(int64_t size_limit);

/* Which rule left out `first_excluded`. The caller owns the text. */
char *tree_explain_exclusion(const struct tree *tree, const char *root);

#endif
