/* The entities that a lookup is narrowed to, and how it finds them. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_ENTITY_SET_H
#define SEXTANT_RESOLVE_ENTITY_SET_H

#include "snapshot/source.h"

typedef VECTOR(uint64_t) entity_set;

bool entity_set_has(const entity_set *set, uint64_t id);

/* Returns whether `id` is new. */
bool entity_set_add(entity_set *set, uint64_t id);

/* Adds what a hit, from the last list that `source` gave, means to the units that saw it. */
void entity_set_add_hit(entity_set *set, struct source *source, const struct hit *hit);

/* Adds the entities with a mangled name. If there are any, `name` gets their qualified name. */
bool entity_set_add_mangled(entity_set *set, struct snapshot *snapshot, const char *mangled,
                            GString *name, GError **error);

#endif
