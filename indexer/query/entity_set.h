/* The entities that a lookup is narrowed to, and how it finds them. Private to query/. */
#ifndef SEXTANT_QUERY_ENTITY_SET_H
#define SEXTANT_QUERY_ENTITY_SET_H

#include "base/vector.h"
#include "query/source.h"

typedef VECTOR(uint64_t) entity_set;

bool entity_set_has(const entity_set *set, uint64_t id);

/* Returns whether `id` is new. */
bool entity_set_add(entity_set *set, uint64_t id);

/* Adds what a hit, from the last list that `source` gave, means to the units that saw it. */
void entity_set_add_hit(entity_set *set, struct source *source, const struct hit *hit);

/* Adds the entities with a mangled name. If there are any, `name` gets their qualified name. */
bool entity_set_add_mangled(entity_set *set, struct query *query, const char *mangled,
                            GString *name, GError **error);

/* Adds to `files` those in which only the compiler gives `name` one of `flags`. */
bool add_files_from_views(struct query *query, struct slice name, unsigned flags, GArray *files,
                          GError **error);

/* Sorts files by path, and keeps one of each with the flags of all. */
void file_list_unite(GArray *files);

#endif
