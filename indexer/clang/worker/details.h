/* What there is to say of a declaration beyond its name. */
#ifndef SEXTANT_CLANG_WORKER_DETAILS_H
#define SEXTANT_CLANG_WORKER_DETAILS_H

#include "clang/worker/unit.h"

/* Appends to the unit's `details` those of `entity`, which `cursor` declares at `place`. */
void details_add(struct unit *unit, const struct entity *entity, CXCursor cursor,
                 struct place place, bool defines);

#endif
