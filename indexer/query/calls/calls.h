/* Who calls a function, and what it calls: as the compiler tells, or else the resolver. */
#ifndef SEXTANT_QUERY_CALLS_CALLS_H
#define SEXTANT_QUERY_CALLS_CALLS_H

#include "query/calls/pointers.h"

enum call_direction { CALLERS, CALLEES };

/* A graph stops growing at either of the first two; the last counts functions read for uses. */
enum { CALLS_FOLLOWED_MAX = 2000, CALLS_SITES_MAX = 100000, CALLS_USES_MAX = 10000 };

/* A pointer or virtual method has many targets if it has more than this. */
enum { CALLS_TARGETS_FEW = 8 };

/* Of the escapes of one function, an answer names so many. */
enum { CALLS_ESCAPES_SHOWN = 5 };

/* What stands for the functions that a callee's pointer or virtual method may reach. */
enum call_targets {
    TARGETS_UNREAD, /* the pointer or method itself */
    TARGETS_FOLDED, /* each of them; but if they are many, or slow to find, the pointer */
    TARGETS_LISTED, /* each of them; but if they are many, they are not followed */
    TARGETS_FOLLOWED,
};

struct call_request {
    /* It names the function. Its paths, access, assumptions and `only_precise` choose among the
     * sites, and its kinds among the functions. */
    struct lookup_request function;
    enum call_direction direction;
    unsigned depth;
    bool is_direct; /* leave out calls through pointers, and of overrides */
    enum call_targets targets;
    size_t files_max; /* unless 0: past the first step, read about so many, and cut the nodes that
                         need more */
    bool is_by_name;  /* as cscope has it: a call is one of the name before its parenthesis */
};

enum call_state {
    CALL_UNFOLLOWED, /* it lies at the greatest depth, or only uncertain calls lead to it */
    CALL_FOLLOWED,
    CALL_UNUSED, /* followed, and nothing refers to its name, or seems able to paste it */
    CALL_CUT,    /* a limit of the graph kept it from being followed, or read for uses */
};

struct call_node {
    char *name;      /* qualified as far as is known; "" for code outside any function */
    uint64_t entity; /* 0 if it is known by name alone */
    unsigned depth;  /* 0 for the one that was asked about */
    size_t first_site, site_count; /* those that were found by following it */
    uint64_t symbol;               /* as in struct symbol, if it has no entity; or 0 */
    struct location at;            /* of a name that means that symbol */
    bool is_macro, is_constructor;
    bool is_vague; /* it stands for several functions, for a pointer, or for one outside the tree */
    bool is_pointer;
    bool is_only_called;      /* wherever it is named; known once its callers are */
    bool is_cxx;              /* likewise, once its callees are */
    bool is_virtual;          /* some call of it may reach an override */
    bool has_body;            /* known once its callees are */
    bool has_unread_pointers; /* a limit cut the search for the calls through pointers that reach it
                               */
    enum call_state state;
    size_t first_use, use_count;
    size_t first_escape, escape_count;
};
DEFINE_VECTOR(call_node_vector, struct call_node)

struct call_site {
    const struct indexed_file *file;
    uint32_t offset, line;
    const char *name; /* of the hit there; or for a `delete`, which has none, of the destructor */
    uint32_t length;
    size_t from, found; /* the node that was followed, and the caller or callee that it led to */
    bool is_precise, is_unsure;
    const char *via;  /* the pointer or virtual method that the call goes through, or NULL */
    bool is_override; /* that is a virtual method */
    unsigned targets; /* how many functions it may reach, if they were read */
    bool is_folded;   /* `found` stands for them all */
    bool has_more;    /* a limit cut the search for them */
    bool is_leaf;     /* it leads no further */
    unsigned one_of;  /* unless 0, the call may mean so many functions, and leads no further */
};
DEFINE_VECTOR(call_site_vector, struct call_site)

/* Each function is followed once, where it is nearest. */
struct call_graph {
    VECTOR(struct call_node) nodes; /* the first is the one that was asked about */
    call_site_vector sites;
    address_step_vector escapes; /* where a function's address goes that cannot be followed */
    VECTOR(const char *) uses;   /* see calls_find_uses */
    GHashTable *files;           /* by path; owns them */
    GStringChunk *strings;
    size_t left_out;       /* sites that the assumptions rule out */
    size_t cut;            /* nodes that are CALL_CUT */
    struct target *target; /* NULL if nothing is assumed */
    struct pointers *pointers;
};

/* The caller releases `graph`, even after a failure. */
bool query_calls(struct snapshot *snapshot, const struct call_request *request,
                 struct call_graph *graph, GError **error);
void call_graph_release(struct call_graph *graph);

/* Gives each node the names in its body that match one of `patterns`, where * and ? are wild:
 * each once, in bytewise order. `patterns` ends with NULL. */
bool calls_find_uses(struct snapshot *snapshot, struct call_graph *graph,
                     const char *const *patterns, GError **error);

/* Whether a tree shows the branches of the node that `site` leads to under it: the first time that
 * a certain call reaches it at its depth. Keeps track in `is_opened`, a flag for each node. */
bool call_opens(const struct call_graph *graph, const struct call_site *site, bool *is_opened);

/* Why a tree has no branches under `site`, where that needs saying; else NULL. Static. */
const char *call_remark(const struct call_graph *graph, const struct call_site *site, bool opens);

/* Such as "passed to sigaction", for one of the graph's escapes. The caller owns it. */
char *call_escape_text(const struct address_step *escape);

/* Such as "via ops::read", or "via ops::read: 12 targets" where it is folded; NULL for a direct
 * call. The caller owns it. */
char *call_via_text(const struct call_site *site);

/* The occurrence at a site, from `hits`, which are all those of its file or of that name there. */
struct hit call_site_hit(const struct call_site *site, const hit_vector *hits);

/* The lookup that finds a node; it borrows from it. */
struct lookup_request call_node_request(const struct call_node *node);

/* Its name, or words for the code outside any function. Borrowed. */
const char *call_node_label(const struct call_node *node);

#endif
