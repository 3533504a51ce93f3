/* The shortest chains of calls from one function to another. */
#ifndef SEXTANT_QUERY_CALLS_CHAINS_H
#define SEXTANT_QUERY_CALLS_CHAINS_H

#include "query/calls/calls.h"

enum { CHAINS_MAX = 1000 };

struct chain_request {
    struct lookup_request from; /* its filters apply to every call, as in struct call_request */
    struct lookup_request to;   /* only names it; it may lie outside the tree */
    bool is_direct;
};

/* A call in a chain. Two calls with the same number lead to or from the same function. */
struct chain_call {
    const struct call_site *site;
    const struct call_node *caller, *callee;
    uint32_t caller_number, callee_number;
};

struct chains {
    VECTOR(struct chain_call) calls; /* one chain after another */
    size_t length, count;            /* of each chain, and of chains */
    bool may_have_more;              /* of that length */

    /* Where there is none: */
    bool is_cut; /* a limit ended the search, after chains of up to `searched` calls */
    unsigned searched;
    const char *cut_at; /* the first pointer under FROM whose search a limit cut, or NULL */
    size_t unfollowed;  /* under FROM: calls of which no function is known, and callbacks given to a
                           library */
    bool has_cxx;
    bool is_count_cut; /* there may be more of those */
    GPtrArray
        *outside; /* the names of the functions outside the tree that FROM reaches, in order */

    bool is_from_defined;
    struct call_graph graphs[2]; /* by enum call_direction: back from TO, and on from FROM */
};

/* The caller releases `chains`, even after a failure. */
bool query_chains(struct snapshot *snapshot, const struct chain_request *request,
                  struct chains *chains, GError **error);
void chains_release(struct chains *chains);

/* Where there is no chain: a sentence that says so, and how sure that is. The caller owns it. */
char *chains_verdict(const struct chains *chains);

#endif
