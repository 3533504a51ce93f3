/* What the first tokens of a statement say of it. Private to the parser's files. */
#ifndef SEXTANT_EXTRACT_C_STARTS_H
#define SEXTANT_EXTRACT_C_STARTS_H

#include "extract/c/looks.h"

/* Whether a statement in a function is worth reading as a declaration. */
bool may_declare(const struct parser *parser, const struct token *first, enum context context);

/* Past a macro that is a statement, or goes before one, with no semicolon; else NULL. */
const struct token *macro_in_block(const struct parser *parser, const struct token *name);
const struct token *macro_outside(const struct parser *parser, const struct token *name);

/* Whether a token cannot go on with what a name or a call began. */
static inline bool starts_anew(const struct token *token)
{
    return token->kind == TOKEN_NAME || token_is_keyword(token->kind) ||
           token->kind == TOKEN_CLOSE_BRACE || token->kind == TOKEN_END;
}

#endif
