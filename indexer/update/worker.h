/* One thread of a pipeline. Private to update/. */
#ifndef SEXTANT_UPDATE_WORKER_H
#define SEXTANT_UPDATE_WORKER_H

#include "update/crew.h"

/* Takes jobs until there are none, then leaves the crew. */
void worker_run(struct crew *crew, unsigned index);

#endif
