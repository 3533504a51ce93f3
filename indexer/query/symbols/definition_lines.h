/* The lines that a definition or declaration takes up. `hit` is in `source`. */
#ifndef SEXTANT_QUERY_SYMBOLS_DEFINITION_LINES_H
#define SEXTANT_QUERY_SYMBOLS_DEFINITION_LINES_H

#include "snapshot/source.h"

/* With the attributes and the comment above it. */
uint32_t definition_first_line(struct source *source, const struct hit *hit);

/* Its own extent, or that of the function whose head is the macro call that makes it. */
struct extent definition_extent(struct source *source, const struct hit *hit);

/* The end of its body, its value or its list of parameters: the offset after it, and its line. */
uint32_t definition_end(struct source *source, const struct hit *hit);
uint32_t definition_last_line(struct source *source, const struct hit *hit);

#endif
