/* Which page answers which URL. */
#ifndef SEXTANT_WEB_SERVER_ROUTES_H
#define SEXTANT_WEB_SERVER_ROUTES_H

#include "web/http/reply.h"
#include "web/http/request.h"

/* Each has its own threads, so that its requests wait only for each other. */
enum pool {
    POOL_MONITOR, /* health checks, which no page may hold up */
    POOL_QUICK,
    POOL_SLOW, /* the answer may run git, or read many files */
    POOL_COUNT
};

/* Goes by the URL alone, without reading the index. */
enum pool routes_pool(struct request *request);

/* Always fills `reply`, if need be with an error page. All that a page reads comes from one
 * generation of `snapshot`, which is ended again on return. */
void routes_answer(struct request *request, struct snapshot *snapshot, struct reply *reply);

#endif
