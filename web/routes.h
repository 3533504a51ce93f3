/* Which page answers which URL. */
#ifndef SEXTANT_WEB_ROUTES_H
#define SEXTANT_WEB_ROUTES_H

#include "reply.h"
#include "request.h"

/* Whether the answer may run git, or read files until a time limit. Reads nothing itself. */
bool routes_may_be_slow(struct request *request);

/* Always fills `reply`, if need be with an error page. All that a page reads comes from one
 * generation of `query`, which is ended again on return. */
void routes_answer(struct request *request, struct query *query, struct reply *reply);

#endif
