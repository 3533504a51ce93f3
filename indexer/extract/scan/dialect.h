/* What C++ adds to the tokens of C. Private to the scanner. */
#ifndef SEXTANT_EXTRACT_SCAN_DIALECT_H
#define SEXTANT_EXTRACT_SCAN_DIALECT_H

#include "extract/scan/scan.h"

/* Whether the tokens hold something that C cannot say. */
bool dialect_is_cxx(const struct analysis *analysis, const struct token *first,
                    const struct token *end);

/* Turns C++'s keywords from names into keywords, except where they stand as only a name can. */
void dialect_mark_keywords(struct analysis *analysis, struct token *first, const struct token *end);

/* Makes one name of `operator +=` and of `~ Foo`. The tokens that it absorbs become TOKEN_HASH
 * of length 0, so that indices hold. */
void dialect_join_names(struct analysis *analysis, token_vector *tokens, GString *scratch);

static inline bool token_is_absorbed(const struct token *token)
{
    return token->kind == TOKEN_HASH && token->length == 0;
}

#endif
