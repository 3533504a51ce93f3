/* The functions that a virtual call may reach instead of the one it names. Private to query/. */
#ifndef SEXTANT_QUERY_CALLS_CALL_RELATIVES_H
#define SEXTANT_QUERY_CALLS_CALL_RELATIVES_H

#include "query/calls/calls.h"
#include "query/entities.h"

/* The relatives of what `request` finds, and theirs in turn: struct call_node, with names in
 * `strings`. The caller owns the array; NULL is failure. */
GArray *call_relatives(struct query *query, GStringChunk *strings, struct lookup_request request,
                       enum relation relation, GError **error);

#endif
