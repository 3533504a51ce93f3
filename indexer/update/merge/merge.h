/* Publishes a set of shards as one generation of an index. It analyses nothing, and needs no tree.
 */
#ifndef SEXTANT_UPDATE_MERGE_MERGE_H
#define SEXTANT_UPDATE_MERGE_MERGE_H

#include "update/update.h"

/* `shards` ends with NULL. Of `request`, only `index_path`, `root`, `force`, `wait` and the
 * callbacks count. On success fills `status`. On failure readers keep what they had, unless the
 * message says otherwise. */
bool merge_run(const struct update_request *request, const char *const *shards,
               struct index_status *status, GError **error);

#endif
