/* Which page answers which URL. */
#ifndef SEXTANT_WEB_SERVER_ROUTES_H
#define SEXTANT_WEB_SERVER_ROUTES_H

#include "web/http/reply.h"
#include "web/http/request.h"

/* Each has its own threads, so that its requests wait only for each other. */
enum lane {
    LANE_MONITOR, /* health checks, which no page may hold up */
    LANE_QUICK,
    LANE_SLOW, /* the answer may run git, or read many files */
    LANE_COUNT
};

/* Reads nothing itself. */
enum lane routes_lane(struct request *request);

/* Always fills `reply`, if need be with an error page. All that a page reads comes from one
 * generation of `query`, which is ended again on return. */
void routes_answer(struct request *request, struct snapshot *snapshot, struct reply *reply);

#endif
