/* Something that the compiler tells from all else of its name, as base/view.h stores it. */
#ifndef SEXTANT_BASE_VIEW_ENTITY_H
#define SEXTANT_BASE_VIEW_ENTITY_H

#include "base/facts.h"
#include "base/slice.h"

#include <glib.h>

struct view_entity {
    struct slice name;
    struct slice qualifier; /* "a::B", without template arguments */
    uint64_t id;            /* the same in every unit; never 0 */
    enum kind kind;
    bool is_local;              /* to a function or a template */
    struct slice uses, details; /* packed */
};

/* Replaces the contents of `out`. */
void view_qualified_name(const struct view_entity *entity, GString *out);

#endif
