/* The inside of a struct query. Private to query/, and to overlay/, which writes imports. */
#ifndef SEXTANT_QUERY_SESSION_H
#define SEXTANT_QUERY_SESSION_H

#include "query/query.h"
#include "store/import.h"
#include "store/store.h"

/* The threads of a sweep share one, so that all see the same imports. */
struct open_imports {
    GMutex lock;
    struct store *store; /* NULL where there is no such file */
    GArray *list;        /* struct import; NULL until it is asked for */
    GError *failure;     /* why they are left out, or NULL */
    const struct import *used[IMPORT_KIND_COUNT];
};

struct query {
    char *index_path;
    struct store *store; /* NULL until query_begin opens it */
    char *root;
    bool may_be_unfinished;
    bool has_views; /* unless it has, no question pays for the compiler's facts */
    struct open_imports own_imports, *imports;
};

void query_forget_imports(struct query *query);

/* Greater than any path that starts with `prefix`. The caller owns it. */
GString *query_end_of_prefix(const char *prefix);

#endif
