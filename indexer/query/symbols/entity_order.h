/* The order in which to offer the symbols that a name or a place may mean. */
#ifndef SEXTANT_QUERY_SYMBOLS_ENTITY_ORDER_H
#define SEXTANT_QUERY_SYMBOLS_ENTITY_ORDER_H

#include "query/symbols/entities.h"

/* `infos` are of definitions and declarations. With a place, which is by offset, the resolver's
 * likeliest comes first and then the nearest; without one (`at.path` is NULL), types come before
 * functions, and members last. The places of each are put in that order too, definitions first. */
bool entities_order(struct snapshot *snapshot, entity_info_vector *infos, struct location at,
                    GError **error);

#endif
