#ifndef SEXTANT_QUERY_DOC_COMMENT_H
#define SEXTANT_QUERY_DOC_COMMENT_H

#include "query/source.h"

/* The comment on the declaration of `hit`, which starts at the offset `start`: its docstring, else
 * the one that ends its line, else the block just above it and its attributes. Without its markers;
 * the caller owns it. NULL if none. */
char *source_doc_comment(struct source *source, uint32_t start, const struct hit *hit);

#endif
