/* The parts of the parser, which call one another as the language nests. Private to them. */
#ifndef SEXTANT_EXTRACT_C_PARSE_H
#define SEXTANT_EXTRACT_C_PARSE_H

#include "extract/c/head.h"

/* statements.c */

/* All that a range holds, in `context`. */
void parse_statements(struct parser *parser, const struct token *first, const struct token *end,
                      enum context context);

/* The braces at `open`, as a block with a scope of its own. */
const struct token *parse_block(struct parser *parser, const struct token *open);

/* Any catch clauses from `at` on. */
const struct token *parse_handlers(struct parser *parser, const struct token *at,
                                   const struct token *end);

/* The rest of a statement as an expression: to its semicolon, or to where the next one plainly
 * starts. Takes at least one token. */
const struct token *parse_rest(struct parser *parser, const struct token *first,
                               const struct token *end);

/* expressions.c */

/* Binds the names of a range, and parses the lambdas and blocks in it. */
void parse_expression(struct parser *parser, const struct token *first, const struct token *end);

/* declarations.c */

/* Where a declaration stands, and so what its names are. */
struct place {
    enum context context;
    const struct token *start; /* of the whole: a template's head, if it has one */
    bool is_parameter;         /* in a list, or declared after one as in K&R */
    enum role parameter_role;
};

/* One declaration with all its declarators; for a parameter, one declarator. Takes at least one
 * token, and makes plain references of whatever declares nothing. */
const struct token *parse_declaration(struct parser *parser, const struct token *first,
                                      const struct token *end, struct place place);

/* The list in the parentheses at `open`, into the open scope. */
void parse_parameters(struct parser *parser, const struct token *open, enum role role);

/* Every name of a head up to its tail but the declared one, and the parameters of its function,
 * whose role is `role`, into the open scope. */
void parse_head_parts(struct parser *parser, const struct head *head, enum role role);

/* functions.c */

/* A function or a macro that heads one, with its body if it has one. */
const struct token *parse_function(struct parser *parser, const struct head *head,
                                   const struct token *end, struct place place);

/* macro_calls.c */

/* A range that is no declaration; outside functions, the macros in it may be given some. */
void parse_macros(struct parser *parser, const struct token *first, const struct token *end);

/* In a function: defines the local, if the first argument of the macro `name` declares one, as
 * in `FOREACH(const Item &item, items)`. */
void parse_declaring_macro(struct parser *parser, const struct token *name);

/* Notes the arguments at `open` that are lone names: a macro may make a definition of one. */
void mark_fed_names(struct parser *parser, const struct token *open);

/* The arguments at `open`. Those that are whole parameters go into the open scope. */
void parse_macro_arguments(struct parser *parser, const struct token *open, enum role role);

/* types.c */

/* The head of a struct, union, class or enum, with its body if it has one. */
const struct token *parse_tag(struct parser *parser, const struct head *head, struct place place);

/* objc.c */

/* What starts at a TOKEN_OBJC. */
const struct token *parse_objc_keyword(struct parser *parser, const struct token *keyword,
                                       const struct token *end);

/* modules.c */

/* `[export] module a.b:c;` or `[export] import a.b;`. NULL if neither starts at `first`. */
const struct token *parse_module(struct parser *parser, const struct token *first,
                                 const struct token *end);

/* cxx.c: each starts at its keyword */

const struct token *parse_namespace(struct parser *parser, const struct token *keyword,
                                    const struct token *end);
const struct token *parse_using(struct parser *parser, const struct token *keyword,
                                const struct token *end);
const struct token *parse_template(struct parser *parser, const struct token *keyword,
                                   const struct token *end);

/* The list at `less`, into the open scope. NULL if it does not close. */
const struct token *parse_template_parameters(struct parser *parser, const struct token *less);

#endif
