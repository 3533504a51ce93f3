/* A name as a user types it, taken apart and spelt as the index spells it. */
#ifndef SEXTANT_RESOLVE_TYPED_NAME_H
#define SEXTANT_RESOLVE_TYPED_NAME_H

#include "util/slice.h"

#include <glib.h>
#include <stdbool.h>

struct typed_name {
    char *name;      /* `operator +` becomes `operator+` */
    char *qualifier; /* "a::B", without template arguments; "" if there is none */
    bool is_rooted;  /* it starts with :: */
};

/* The caller releases the result. */
struct typed_name typed_name_parse(const char *text);
void typed_name_release(struct typed_name *name);

/* "c" of "a::b::c". Points into `qualified`. */
const char *qualified_last_part(const char *qualified);

/* Whether "a::b::c" ends with "b::c"; with `is_rooted`, whether it is just that. */
bool qualifier_ends_with(struct slice whole, struct slice parts, bool is_rooted);

/* Whether one qualifier ends with all the parts of the other. */
bool qualifiers_agree(struct slice a, struct slice b);

#endif
