/* Pairs brackets, so that a group can be passed in one step. */
#ifndef SEXTANT_EXTRACT_C_BRACKETS_H
#define SEXTANT_EXTRACT_C_BRACKETS_H

#include "extract/scan/token.h"

/* Afterwards every bracket has a partner, and its `link` is the distance to it. One that had none
 * has become another kind of token; braces left open at the end are closed there. */
void brackets_pair(token_vector *tokens, const char *text);

static inline const struct token *group_close(const struct token *open)
{
    return open + open->link;
}

static inline const struct token *group_open(const struct token *close)
{
    return close - close->link;
}

/* Past a token, or past the group that it opens. */
static inline const struct token *token_after(const struct token *token)
{
    return token + 1 + (token_opens(token->kind) ? token->link : 0);
}

static inline bool token_starts_line(const struct token *token)
{
    return token->flags & TOKEN_STARTS_LINE;
}

static inline bool token_touches_next(const struct token *token)
{
    return token->offset + token->length == token[1].offset;
}

#endif
