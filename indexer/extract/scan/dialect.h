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

static inline void tokens_absorb(struct token *first, const struct token *end)
{
    for (struct token *token = first; token < end; token++)
        *token = (struct token){.offset = token->offset, .kind = TOKEN_HASH};
}

/* Gives a word the kind of a keyword, in this place only. */
static inline void token_make_keyword(struct analysis *analysis, struct token *token,
                                      enum token_kind kind)
{
    if (token->kind == TOKEN_NAME)
        token_occurrence(analysis, token)->is_keyword = true;
    token->kind = kind;
}

static inline bool token_is_absorbed(const struct token *token)
{
    return token->kind == TOKEN_HASH && token->length == 0;
}

#endif
