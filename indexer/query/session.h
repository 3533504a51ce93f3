/* The inside of a struct query. Private to query/. */
#ifndef SEXTANT_QUERY_SESSION_H
#define SEXTANT_QUERY_SESSION_H

#include "query/query.h"
#include "store/store.h"

struct query {
    char *index_path;
    struct store *store; /* NULL until query_begin opens it */
    char *root;
};

#endif
