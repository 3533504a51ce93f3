/* A call graph while it grows. Private to query/calls/. */
#ifndef SEXTANT_QUERY_CALLS_CALL_SEARCH_H
#define SEXTANT_QUERY_CALLS_CALL_SEARCH_H

#include "preproc/target.h"
#include "query/calls/calls.h"
#include "query/symbols/entities.h"

/* Calls through pointers cost far more to find, so a search may leave them for later. */
enum call_part {
    CALLS_NAMED = 1,
    CALLS_THROUGH_POINTERS = 2,
    CALLS_HANDED_OUT =
        4, /* of callees: no sites, but an escape for each function that leaves the tree */
};

/* A call whose targets are read once its file has been. */
struct open_call {
    struct call_site site;
    struct symbol pointer; /* for a virtual call that the compiler saw, an override that the rules
                              give; or no name */
    bool is_virtual;
};

struct call_search {
    struct snapshot *snapshot;
    struct call_request request;
    unsigned access; /* of enum access: the uses that count as sites */
    struct call_graph *graph;
    GHashTable *numbers; /* by call_key: a node's index, plus one */
    u32_vector queue;    /* the nodes that certain calls have reached, nearest first */
    GHashTable *queued;  /* their indexes */
    size_t from;         /* the node that is being followed */
    unsigned parts;      /* of enum call_part: which of its calls */
    size_t cost_left;    /* about how many files the other part would read */
    const char *via;     /* the method that it overrides, if the lookup at hand is of that */
    size_t files_left;   /* see `files_max` */
    bool is_too_large;   /* `from` needs more */
    hit_vector *hits;
    VECTOR(struct open_call) open_calls;
    bool has_function_root; /* not all that the first node stands for are macros */
    bool is_root_defined, is_root_by_spelling;
    const char *caller_path; /* where the last site's caller is defined, and its node */
    uint32_t caller_offset;
    size_t caller;
    bool is_referred_to; /* `from` is, if only by what is no call or is filtered out */
};

/* Starts a graph with its first node. The caller ends `search` and releases `graph`, even after a
 * failure. */
bool call_search_begin(struct call_search *search, struct snapshot *snapshot,
                       const struct call_request *request, struct call_graph *graph,
                       GError **error);
void call_search_end(struct call_search *search);

/* Whether the first nodes of two searches have a function in common. */
bool call_roots_meet(const struct call_search *one, const struct call_search *other);

/* Adds those sites of a node. */
bool call_follow(struct call_search *search, size_t node, unsigned parts, GError **error);

/* For `numbers`. The caller owns it. */
char *call_key(struct call_node node);

/* It borrows from `symbol`. */
struct call_node call_node_of(struct symbol symbol);

/* The index of a node, which is added if it is new. `node` lends its strings. */
size_t call_node_for(struct call_search *search, struct call_node node);

/* Has a node followed, once. Adding a site that is certain does so too. */
void call_enqueue(struct call_search *search, size_t node);

/* A site at `hit` of the node that is being followed, which leads nowhere yet. */
struct call_site call_site_at(struct call_search *search, struct source *source,
                              const struct hit *hit);
struct call_site call_site_of_deletion(struct call_search *search, struct source *source,
                                       const struct deletion *deletion);
void call_add_site(struct call_search *search, struct call_site site, size_t found);

/* As lookup_each, with the files surveyed for the assumptions, which the visitor applies. */
bool call_visit_files(struct call_search *search, struct lookup_request request,
                      lookup_visitor *visit, GError **error);
bool call_is_ruled_out(struct call_search *search, struct source *source, const struct hit *hit);

/* Each adds the sites of the node `from`, which `request` names. */
bool call_follow_callers(struct call_search *search, struct lookup_request request, GError **error);
bool call_follow_callees(struct call_search *search, struct lookup_request request, GError **error);

/* Adds those of a virtual call, given the site of the method that it names. */
void call_add_overriders(struct call_search *search, struct call_site named,
                         const call_node_vector *overriders);

/* Adds the sites of the open calls. */
bool call_add_targets(struct call_search *search, GError **error);

static inline bool call_takes_deletions(const struct call_search *search)
{
    return (search->access & ACCESS_CALL) && !search->request.is_by_name &&
           !search->request.function.only_precise;
}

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
