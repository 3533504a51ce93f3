/* The comment that documents a declaration. */
#ifndef SEXTANT_QUERY_SYMBOLS_DOC_COMMENT_H
#define SEXTANT_QUERY_SYMBOLS_DOC_COMMENT_H

#include "snapshot/source.h"

/* Where the attributes and the block of comments just above a declaration start; else where its
 * line does. The declaration starts at the offset `start`. */
uint32_t source_comment_start(struct source *source, uint32_t start);

/* The comment on the declaration of `hit`, which starts at the offset `start`: its docstring, else
 * the one that ends its line, else the block just above it and its attributes. Without its markers;
 * the caller owns it. NULL if none. */
char *source_doc_comment(struct source *source, uint32_t start, const struct hit *hit);

#endif
