/* What a file includes, and what includes it, to a depth. */
#ifndef SEXTANT_QUERY_FILES_INCLUDE_TREE_H
#define SEXTANT_QUERY_FILES_INCLUDE_TREE_H

#include "preproc/reach.h"

/* A search tries so many files. */
enum { INCLUDE_TREE_FILES_MAX = 500000 };

struct include_request {
    const struct indexed_file *file;
    bool wants_includers;
    unsigned depth;
    const char *const *paths;   /* of the files that it may lead to, as in struct lookup_request */
    const char *const *assumed; /* likewise */
    bool only_resolved;
};

struct include_step {
    struct indexed_file includer;
    struct inclusion inclusion;
    uint32_t line;
    const char *condition; /* the #if around it, as one expression; or "" */
    unsigned depth;        /* from 1 */
    bool is_repeat;        /* the file that it leads to is followed elsewhere */
    size_t first_next,
        next_count; /* the steps from the file that it leads to, if it is the first */
};

/* Each file is followed once, where it is nearest. */
struct include_tree {
    VECTOR(struct include_step) steps; /* breadth first */
    size_t direct_count;
    size_t left_out; /* by the assumptions */
    bool is_cut;
    GStringChunk *strings;
};

/* The caller releases `tree`, even after a failure. */
bool query_include_tree(struct snapshot *snapshot, const struct include_request *request,
                        struct include_tree *tree, GError **error);
void include_tree_release(struct include_tree *tree);

/* The file that a step leads to; it has no path if it is outside the tree. */
static inline const struct indexed_file *include_step_file(const struct include_step *step,
                                                           bool is_of_includers)
{
    return is_of_includers ? &step->includer : &step->inclusion.included;
}

#endif
