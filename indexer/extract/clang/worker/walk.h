#ifndef SEXTANT_EXTRACT_CLANG_WORKER_WALK_H
#define SEXTANT_EXTRACT_CLANG_WORKER_WALK_H

#include "extract/clang/worker/unit.h"

/* Gives each file under the root its facts. */
void walk_unit(struct unit *unit);

#endif
