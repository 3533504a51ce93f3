/* Where the addresses of functions go: from a pointer back to the functions that it may hold, and
 * from a function on to the calls through pointers. The resolver gives each step; this joins them.
 * The order of stores, and which call passed what, are not considered. */
#ifndef SEXTANT_QUERY_CALLS_POINTERS_H
#define SEXTANT_QUERY_CALLS_POINTERS_H

#include "preproc/target.h"
#include "query/symbols/lookup.h"

/* The most that one search follows and reads, and that all those of a query read. */
enum {
    POINTERS_FOLLOWED_MAX = 200,
    POINTERS_SEARCH_FILES_MAX = 30000,
    POINTERS_FILES_MAX = 100000
};

/* Remembers the steps that one query has read. It owns every string that it gives. */
typedef struct pointers Pointers;

/* `target` may be NULL, and is borrowed. The caller owns the result. */
struct pointers *pointers_new(struct snapshot *snapshot, struct target *target);
void pointers_free(struct pointers *pointers); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pointers, pointers_free)

/* Lets the searches from now on read at most so many files. */
void pointers_limit(struct pointers *pointers, size_t files);

/* A copy whose strings last as long as `pointers`. Any thread may call it. */
struct symbol pointers_keep(struct pointers *pointers, struct symbol symbol);
const char *pointers_keep_text(struct pointers *pointers, const char *text); /* accepts NULL */

/* Something that happens to a function's address at one place. */
struct address_step {
    union {
        enum flow_step step;     /* on the way from the function */
        enum incoming_kind kind; /* on the way back to it */
    };
    struct symbol symbol; /* with no path, just a name from outside the tree */
    const char *table;    /* the variable whose initialiser this is in, or NULL */
    struct indexed_file file;
    uint32_t offset, line;
    bool is_unsure;
};
DEFINE_VECTOR(address_step_vector, struct address_step)

/* Appends the places that give a function, their `symbol`, to `pointer` or to a pointer whose value
 * it gets. It reads at most `files` files, and sets `*is_cut` if a limit ended it. */
bool pointers_find_stores(struct pointers *pointers, struct symbol pointer, size_t files,
                          address_step_vector *stores, bool *is_cut, GError **error);

struct end_request {
    struct lookup_request function; /* only names it */
    size_t files;                   /* the most to read */
    bool is_one_step;               /* end at the first pointers */
    bool is_only_called; /* wherever it is named, so that only macros can take its address */
};

/* Appends where a function's address ends up. For FLOW_CALLED, `symbol` is the pointer that is
 * called, and has no name if the function itself is. Any other step leads out of the tree, to a
 * pointer that nothing reads, or to what is not understood. */
bool pointers_find_ends(struct pointers *pointers, const struct end_request *request,
                        address_step_vector *ends, bool *is_cut, GError **error);

#endif
