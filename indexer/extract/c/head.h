/* Cuts the head of a declaration out of the tokens, and reads it. Private to the parser's files. */
#ifndef SEXTANT_EXTRACT_C_HEAD_H
#define SEXTANT_EXTRACT_C_HEAD_H

#include "extract/c/looks.h"

enum specifier {
    SPECIFIER_STATIC = 1,
    SPECIFIER_INLINE = 2,
    SPECIFIER_EXTERN = 4,
    SPECIFIER_FRIEND = 8,
};

struct head {
    struct shape shape;
    struct reading reading;
    unsigned specifiers;
    const struct token *first;
    const struct token *tail;           /* a trailing return type, constraints, bases; else `end` */
    const struct token *end;            /* what shape.ending describes */
    const struct token *old_parameters; /* K&R declarations from here to `end`, or NULL */
    /* By element: where it starts, and the last name in it or else the same. */
    const struct token *starts[SHAPE_ELEMENTS_MAX], *tokens[SHAPE_ELEMENTS_MAX];
};

/* Fills `head`, whose shape's context and flags, and whose specifiers, the caller has set. */
void head_read(struct parser *parser, struct head *head, const struct token *first,
               const struct token *end);

/* Past a requires-clause at `keyword`. */
const struct token *skip_constraint(const struct parser *parser, const struct token *keyword);

/* Whether a token in a K&R list is a parameter, and not a macro before one. */
static inline bool is_listed_name(const struct token *token)
{
    return token->kind == TOKEN_NAME && token[-1].kind != TOKEN_STAR &&
           (token[1].kind == TOKEN_COMMA ||
            (token[1].kind == TOKEN_CLOSE_PAREN && token[2].kind != TOKEN_COMMA));
}

/* The token of an element; NULL for NO_ELEMENT. */
static inline const struct token *head_token(const struct head *head, uint8_t element)
{
    return element == NO_ELEMENT ? NULL : head->tokens[element];
}

static inline bool head_drops(const struct head *head, unsigned element)
{
    return head->reading.dropped & BIT(element);
}

#endif
