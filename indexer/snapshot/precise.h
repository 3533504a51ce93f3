/* Merges the compiler's facts into a file's hits.  */
#ifndef SEXTANT_SNAPSHOT_PRECISE_H
#define SEXTANT_SNAPSHOT_PRECISE_H

#include "facts/entity_table.h"
#include "facts/hit_range.h"

/* Zero is a file without entity tables. */
struct precise {
    byte_vector entity_tables;
    VECTOR(struct entity) entities;    /* of all entity tables, in their order */
    VECTOR(struct precise_fact) facts; /* those of the last merge, by token */
};

/* One thing that a token means. */
struct precise_fact {
    const struct entity *entity;
    struct entity_use use;
    uint32_t declared_at; /* where a local is declared */
};

/* Reads the entities of `entity_tables`. */
void precise_open(struct precise *precise);
void precise_release(struct precise *precise);

/* Corrects `hits`, which are all those of `name`, or of the file if `name.data` is NULL, and adds
 * the ones that only the compiler knows. They are by offset and name before and after. */
void precise_merge(struct precise *precise, struct slice name, uint32_t text_length,
                   const struct hit_range *range, hit_vector *hits);

/* Everything that a hit of the last merge means, with its own entity first. */
const struct precise_fact *precise_facts_of(const struct precise *precise, const struct hit *hit,
                                            size_t *count);

/* Makes `hit` stand for one of its facts. */
void precise_choose(struct hit *hit, const struct precise_fact *fact);

/* As source_has_qualifier. */
bool precise_has_qualifier(const struct entity *entity, struct slice qualifier, bool is_rooted);

#endif
