/* What there is to say of a declaration beyond its name. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_DETAILS_H
#define SEXTANT_EXTRACT_CLANG_WORKER_DETAILS_H

#include "extract/clang/worker/unit.h"

/* Appends to the unit's `details` those of `entity`, which `cursor` declares at `place`. */
void details_add(struct unit *unit, const struct clang_entity *entity, CXCursor cursor,
                 struct file_position place, bool defines);

#endif
