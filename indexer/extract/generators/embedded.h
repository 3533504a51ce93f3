/* What the readers of this folder share: they read C a token at a time, since only they know where
 * it ends. Each function works at the lexer's position, and moves it. */
#ifndef SEXTANT_EXTRACT_GENERATORS_EMBEDDED_H
#define SEXTANT_EXTRACT_GENERATORS_EMBEDDED_H

#include "extract/scan/directives.h"
#include "extract/scan/record.h"

/* Passes blanks, comments and line ends. Returns whether any text is left. */
bool embedded_skip_space(struct lexer *lexer);

/* Reads a token or a directive of C. Returns the token, until the next is added; else NULL. */
struct token *embedded_read_token(struct directives *directives);

/* Adds a token that the text lacks. */
void embedded_add_token(struct directives *directives, enum token_kind kind);

/* The next two stop at a `%%` at the margin, so that a missing end costs only one section. */

/* Reads the C from a `%{` through its `%}`. */
void embedded_read_verbatim(struct directives *directives);

/* Reads the C from a `{` through its partner, which are the first and last tokens that it adds.
 * `read_token` reads those in between. */
void embedded_read_braces(struct directives *directives,
                          struct token *(*read_token)(struct directives *));

/* Reads the same as declarations: the braces only part them from what is around. */
void embedded_read_declarations(struct directives *directives);

/* Records the text up to `end` as a name. The result lasts until the next is recorded. */
struct occurrence *embedded_read_name(struct lexer *lexer, const char *end, enum role role,
                                      enum kind kind);

/* Passes the text up to `end`, whose words are keywords. */
void embedded_pass(struct lexer *lexer, const char *end);

/* Reads the `%%` that starts the rules as the definition of the function that is generated from
 * them, and opens its body. Returns what the second needs to close it. */
uint32_t embedded_open_rules(struct directives *directives, struct slice prefix, const char *stem);
void embedded_close_rules(struct directives *directives, uint32_t region);

/* Past a name of Yacc or Lex, which may hold the bytes of `also`. */
const char *embedded_name_end(const struct lexer *lexer, const char *at, const char *also);

static inline bool embedded_is_at(const struct lexer *lexer, const char *text)
{
    return strncmp(lexer->at, text, strlen(text)) == 0;
}

static inline bool embedded_is_at_margin(const struct lexer *lexer)
{
    return lex_offset(lexer) == 0 || is_line_end(lexer->at[-1]);
}

static inline bool embedded_is_at_section(const struct lexer *lexer)
{
    return embedded_is_at(lexer, "%%") && embedded_is_at_margin(lexer);
}

#endif
