/* What the tokens next to a name say of it: whether it is read, written, called or has its
 * address taken, and what qualifies it. That needs no parse, so it also serves macro bodies. The
 * parser afterwards takes it back from names that declare, or that are types. */
#ifndef SEXTANT_EXTRACT_C_USES_H
#define SEXTANT_EXTRACT_C_USES_H

#include "extract/scan/scan.h"

/* The brackets of `tokens` must be paired. */
void uses_mark(struct analysis *analysis, const token_vector *tokens);

/* Notes that a file names a member where nothing need tell its struct: see MEMBER_TERM_PREFIX. */
void uses_add_member_term(struct analysis *analysis, const struct token *name);

#endif
