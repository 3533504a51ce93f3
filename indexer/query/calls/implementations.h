/* What stands behind an interface: the functions that a pointer may hold, the overrides of a
 * virtual method, and the classes that derive from one. */
#ifndef SEXTANT_QUERY_CALLS_IMPLEMENTATIONS_H
#define SEXTANT_QUERY_CALLS_IMPLEMENTATIONS_H

#include "query/calls/pointers.h"

struct implementation {
    struct symbol symbol; /* with no path, it is outside the tree */
    bool is_unsure;
    size_t first_store, store_count;
    const char *note; /* such as "in ext4_file_operations", or NULL if it has no table */
};

struct implementations {
    VECTOR(struct implementation) list; /* by place; those outside the tree come last */
    address_step_vector stores;
    file_vector files;  /* of the list */
    bool has_interface; /* the name is a pointer's, a method's or a class's */
    bool is_cut;        /* by a limit of pointers.h */
    struct target *target;
    struct pointers *pointers; /* owns the strings */
};

/* `request` names the interface, and its paths and kinds choose among the implementations. It reads
 * at most `files` files for each pointer. The caller releases `found`, even after a failure. */
bool query_implementations(struct snapshot *snapshot, const struct lookup_request *request,
                           size_t files, struct implementations *found, GError **error);
void implementations_release(struct implementations *found);

/* Replaces the contents of `hits` with the definitions of those in a loaded file. The `row` of each
 * is its struct implementation. */
void implementations_in(const struct implementations *found, struct source *source,
                        hit_vector *hits);

#endif
