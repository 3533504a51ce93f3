/* What the steps from a function onwards share with those back from a pointer. Private to resolve/.
 */
#ifndef SEXTANT_RESOLVE_POINTERS_H
#define SEXTANT_RESOLVE_POINTERS_H

#include "resolve/meaning.h"

bool source_has_flows(struct source *source);

/* A local is qualified by its function, and a member of an unnamed struct by its variable. */
struct symbol pointer_symbol(struct resolver *resolver, struct declaration *pointer);

/* Those of the name at `at`; with `is_result`, of what its call gives. */
void append_flows(struct tokens *tokens, int at, bool is_result, flow_vector *flows);

#endif
