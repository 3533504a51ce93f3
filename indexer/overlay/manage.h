/* Changes to the imports that are there. `query` is begun. */
#ifndef SEXTANT_OVERLAY_MANAGE_H
#define SEXTANT_OVERLAY_MANAGE_H

#include "query/query.h"

/* Makes the import the one of its kind that is shown unless another is asked for. */
bool import_choose(struct query *query, const char *name, GError **error);

bool import_remove(struct query *query, const char *name, GError **error);

#endif
