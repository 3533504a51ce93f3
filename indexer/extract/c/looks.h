/* What names and groups look like, before anything is parsed. Private to the parser's files. */
#ifndef SEXTANT_EXTRACT_C_LOOKS_H
#define SEXTANT_EXTRACT_C_LOOKS_H

#include "extract/c/parser.h"

/* The element for one unqualified name. */
enum element spelling_of(const struct parser *parser, const struct token *name);

/* A name with its qualifiers and template arguments: a::b<c>::d */
struct full_name {
    const struct token *last;  /* its last name; NULL if there is none */
    const struct token *owner; /* the name before that, or NULL */
    const struct token *after;
    bool is_member_pointer; /* it ends in ::* */
};

/* With `is_type`, any < that can open template arguments does. */
struct full_name full_name_at(const struct parser *parser, const struct token *first, bool is_type);

/* The comma or semicolon that ends the item at `first`, or `end`. */
const struct token *item_end(const struct parser *parser, const struct token *first,
                             const struct token *end, bool is_type);

/* What the item at `first`, in parentheses, says of them: one of the elements for groups. */
enum element item_of(const struct parser *parser, const struct token *first);

/* Whether the macro `name` has a function's whole head as its one argument:
 * `DEPRECATED(int f(int a))`. */
bool wraps_prototype(const struct parser *parser, const struct token *name);

/* The element for the parentheses at `open`, taken as following a declarator. */
enum element group_of(const struct parser *parser, const struct token *open);

/* The inner parenthesis of `PARAMS((int a))`, a macro that hides a prototype from old compilers;
 * NULL if `name` starts nothing of the kind. */
const struct token *hidden_prototype(const struct parser *parser, const struct token *name);

/* Whether the parentheses at `open`, which follow a name, wrap a pointer to a function or an
 * array: `(*f)(int)`. */
bool wraps_pointer(const struct parser *parser, const struct token *open);

static inline bool is_attribute_list(const struct token *token)
{
    return token->kind == TOKEN_OPEN_BRACKET && token[1].kind == TOKEN_OPEN_BRACKET &&
           token[1].link + 2 == token->link;
}

#endif
