/* What stands at a place in one loaded file. Results are borrowed from `source`. */
#ifndef SEXTANT_QUERY_CALLS_CODE_PLACES_H
#define SEXTANT_QUERY_CALLS_CODE_PLACES_H

#include "snapshot/source.h"

/* The macro or else the function that holds `offset`, and so makes any call there. */
struct extent code_caller_at(struct source *source, uint32_t offset);

/* The occurrence that defines such a caller, which must exist. */
struct hit code_caller_definition(struct source *source, struct extent caller);

/* The definition or declaration of `name` that was at `offset` before some edits: the one that is
 * there, else the nearest, definitions first. Its `name.data` is NULL if there is none. */
struct hit code_definition_near(struct source *source, struct slice name, uint32_t offset);

/* Whether a hit stores to its name, or defines it with a value. */
bool code_assigns(struct source *source, const struct hit *hit);

#endif
