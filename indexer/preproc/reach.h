/* Which files one includes, directly or not, on the search path that is likeliest: the folders
 * above the includer and their include/, and failing those any path that ends in the name. */
#ifndef SEXTANT_PREPROC_REACH_H
#define SEXTANT_PREPROC_REACH_H

#include "preproc/include_graph.h"

/* Sees a wanted file when it is reached; true ends the search, after the other includes of its
 * includer. With `is_always_included`, no #if
 * and no choice of file lies on the way. */
typedef bool reach_visitor(const char *path, bool is_always_included, void *data);

struct reach_request {
    const struct indexed_file *from;
    GHashTable
        *wanted; /* its keys are paths; those that are reached get a value that is not NULL */
    reach_visitor *visit;
    void *data;
    bool is_brief;    /* read only the nearest includes */
    bool wants_units; /* the wanted files are all source files, which headers seldom include */
};

/* Sets `*is_cut` if a limit ended the search. */
bool includes_reach(struct snapshot *snapshot, const struct reach_request *request, bool *is_cut,
                    GError **error);

/* An #include with one of the files that it may mean. Strings last until snapshot_end. */
struct inclusion {
    struct include include;
    struct indexed_file included; /* with no path if it is outside the tree */
    bool is_unsure;               /* it may mean others too */
};
DEFINE_VECTOR(inclusion_vector, struct inclusion)

/* Replaces the contents of `inclusions` with those of a file, in order; unless `only` is NULL, with
 * those of the file at that path. */
bool file_inclusions(struct snapshot *snapshot, const struct indexed_file *file, const char *only,
                     inclusion_vector *inclusions, GError **error);

/* At most `limit` files that include the one at `path`, nearest first. The caller owns the list;
 * NULL is failure. */
file_vector *direct_includers(struct snapshot *snapshot, const char *path, size_t limit,
                              GError **error);

/* Of several paths that the file `from` may mean, keeps those that share most folders with it.
 * Where none shares any, those under the top folder that has most of them. */
void paths_keep_likeliest(GPtrArray *paths, const char *from);

#endif
