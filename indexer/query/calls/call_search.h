/* A call graph while it grows. Private to query/calls/. */
#ifndef SEXTANT_QUERY_CALLS_CALL_SEARCH_H
#define SEXTANT_QUERY_CALLS_CALL_SEARCH_H

#include "preproc/target.h"
#include "query/calls/calls.h"
#include "query/symbols/entities.h"

struct call_search {
    struct snapshot *snapshot;
    const struct lookup_request *request;
    unsigned access; /* of enum access: the uses that count as sites */
    struct call_graph *graph;
    GHashTable *numbers; /* by call_key: a node's index, plus one */
    u32_vector queue;    /* the nodes that certain calls have reached, nearest first */
    GHashTable *queued;  /* their indexes */
    size_t from;         /* the node that is being followed */
    bool is_override;    /* the lookup at hand is of a function that it overrides */
    hit_vector *hits;
    u32_vector virtual_sites; /* those of `from` whose callee may be overridden */
    bool has_function_root;   /* not all that the first node stands for are macros */
    const char *caller_path;  /* where the last site's caller is defined, and its node */
    uint32_t caller_offset;
    size_t caller;
    bool is_referred_to; /* `from` is, if only by what is no call or is filtered out */
};

/* For `numbers`. The caller owns it. */
char *call_key(struct call_node node);

/* It borrows from `symbol`. */
struct call_node call_node_of(struct symbol symbol);

/* The lookup that finds a node; it borrows from it. */
struct lookup_request call_node_request(const struct call_node *node);

/* The index of a node, which is added if it is new. `node` lends its strings. */
size_t call_node_for(struct call_search *search, struct call_node node);

/* Has a node followed, once. Adding a site that is certain does so too. */
void call_enqueue(struct call_search *search, size_t node);
void call_add_site(struct call_search *search, struct source *source,
                   const struct indexed_file *file, const struct hit *hit, size_t found,
                   unsigned one_of);

/* As lookup_each, with the files surveyed for the assumptions, which the visitor applies. */
bool call_visit_files(struct call_search *search, struct lookup_request request,
                      lookup_visitor *visit, GError **error);
bool call_is_ruled_out(struct call_search *search, struct source *source, const struct hit *hit);

/* Each adds the sites of the node `from`, which `request` names. */
bool call_follow_callers(struct call_search *search, struct lookup_request request, GError **error);
bool call_follow_callees(struct call_search *search, struct lookup_request request, GError **error);

/* Whether a definition that its lookup gives is one of the node's. */
static inline bool call_node_has(const struct call_node *node, const struct hit *definition)
{
    /* What the compiler did not see is another function than the one that it did. */
    return definition->entity || !node->entity;
}

/* The relatives of what `request` finds, and theirs in turn: struct call_node, with names in
 * `strings`. The caller owns the array; NULL is failure. */
call_node_vector *call_relatives(struct snapshot *snapshot, GStringChunk *strings,
                                 struct lookup_request request, enum relation relation,
                                 GError **error);

#endif
