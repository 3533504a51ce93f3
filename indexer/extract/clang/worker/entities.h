/* Gives declarations an identity that holds across units. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_ENTITIES_H
#define SEXTANT_EXTRACT_CLANG_WORKER_ENTITIES_H

#include "extract/clang/worker/unit.h"

/* The entity that a declaration, label or macro definition stands for, which the unit owns; NULL
 * for any other cursor. A template, its instances and its specialisations are one entity. The
 * name of an unnamed entity is empty. */
struct clang_entity *entity_of(struct unit *unit, CXCursor declaration);

#endif
