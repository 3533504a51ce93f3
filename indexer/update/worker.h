/* One thread of a pipeline. Private to update/. */
#ifndef SEXTANT_UPDATE_WORKER_H
#define SEXTANT_UPDATE_WORKER_H

#include "update/worker_pool.h"

/* Takes jobs until there are none, then leaves the pool. */
void worker_run(struct worker_pool *pool, unsigned index);

#endif
