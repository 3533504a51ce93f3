/* A name as a user types it, taken apart and spelt as the index spells it. */
#ifndef SEXTANT_QUERY_TYPED_NAME_H
#define SEXTANT_QUERY_TYPED_NAME_H

#include "base/slice.h"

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

/* Whether one qualifier ends with all the parts of the other. */
bool qualifiers_agree(struct slice a, struct slice b);

#endif
