/* Who calls a function, and what it calls: by entity where the compiler tells, else by name. */
#ifndef SEXTANT_QUERY_CALLS_H
#define SEXTANT_QUERY_CALLS_H

#include "base/vector.h"
#include "query/lookup.h"

enum call_direction { CALLERS, CALLEES };

struct call_node {
    char *name;      /* qualified as far as is known; "" for code outside any function */
    uint64_t entity; /* 0 if it is known by name alone */
    unsigned depth;  /* 0 for the one that was asked about */
    size_t first_site, site_count; /* those that were found by following it */
};

struct call_site {
    const struct indexed_file *file;
    uint32_t offset, line;
    const char *name;   /* of the hit there */
    size_t from, found; /* the node that was followed, and the caller or callee that it led to */
    bool is_precise;
    bool is_override; /* the call names a virtual function, and may reach this one */
};

/* Each function is followed once, where it is nearest. */
struct call_graph {
    VECTOR(struct call_node) nodes; /* the first is the one that was asked about */
    VECTOR(struct call_site) sites;
    GHashTable *files; /* by path; owns them */
    GStringChunk *strings;
};

/* `request` names the function. Its paths, access and `only_precise` choose among the sites, and
 * its kinds among the functions. The caller releases `graph`, even after a failure. */
bool query_calls(struct query *query, const struct lookup_request *request,
                 enum call_direction direction, unsigned depth, struct call_graph *graph,
                 GError **error);
void call_graph_release(struct call_graph *graph);

#endif
