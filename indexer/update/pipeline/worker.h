/* One thread of a pipeline. Private to this folder. */
#ifndef SEXTANT_UPDATE_PIPELINE_WORKER_H
#define SEXTANT_UPDATE_PIPELINE_WORKER_H

#include "update/pipeline/worker_pool.h"

/* Takes jobs until there are none, then leaves the pool. */
void *worker_run(void *worker_pool);

#endif
