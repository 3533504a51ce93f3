#ifndef SEXTANT_CLANG_WORKER_WALK_H
#define SEXTANT_CLANG_WORKER_WALK_H

#include "clang/worker/unit.h"

/* Gives each file under the root its facts. */
void walk_unit(struct unit *unit);

#endif
