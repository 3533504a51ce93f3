/* The tokens around one place, read in both directions as far as they are looked at.
 *
 * Index 0 is the token at the place, and those before it have negative indexes. Directives are left
 * out. Past the text, a macro's body or a limit, every token is TOKEN_END. A macro's expansion is
 * held the same way, from index 0 on. Private to resolve/. */
#ifndef SEXTANT_RESOLVE_CORE_TOKENS_H
#define SEXTANT_RESOLVE_CORE_TOKENS_H

#include "resolve/core/resolver.h"

/* The index of a partner that was not found. It and its neighbours are TOKEN_END. */
enum { LOST = -(1 << 28) };

struct tokens {
    struct resolver *resolver;
    /* Where names are looked up: for an expansion, the place of the outermost macro's use. */
    struct code_file *file;
    uint32_t offset;
    const struct template_binding *bindings;

    /* Of an expansion; else NULL. */
    const struct declaration *macro;
    struct tokens *outer;
    int use_first, use_last;     /* the macro's use, in `outer` */
    const struct type *receiver; /* of the member that the macro stands for */

    bool is_directive; /* the place is in one, whose bounds are those of the tokens */
    /* The last answer of enclosing_bracket, so that a long list is walked once. */
    struct {
        bool is_known;
        int at, open;
        unsigned commas;
    } last_bracket;

    piece_vector before, after;              /* `before` is in reverse */
    uint32_t read_from, read_to, start, end; /* offsets: what has been read, and what may be */
};

/* These last until resolver_end, unless they are kept. */
struct tokens *tokens_at(struct resolver *resolver, struct code_file *file, uint32_t offset);
struct tokens *tokens_for_expansion(struct tokens *outer, const struct declaration *macro);

/* A copy of an expansion that lasts as long as the resolver. */
struct tokens *tokens_keep(const struct tokens *expansion);

void tokens_free(void *data);

struct piece token_at(struct tokens *tokens, int at);

static inline enum token_kind kind_at(struct tokens *tokens, int at)
{
    return token_at(tokens, at).kind;
}

static inline bool text_at_is(struct tokens *tokens, int at, const char *text)
{
    return strcmp(token_at(tokens, at).text, text) == 0;
}

/* The other bracket of a pair of (), [] or {}. */
int partner_of(struct tokens *tokens, int bracket);

/* The same for the angle brackets of a template, as far as their contents tell. */
int angle_partner_of(struct tokens *tokens, int angle);

/* The next token at the same level: past a whole group, if `at` opens one. With `has_templates`,
 * also past the arguments after a template's name. */
int token_past(struct tokens *tokens, int at, bool has_templates);

/* The comma, semicolon or closing bracket that ends the item which starts at `first`. */
int end_of_item(struct tokens *tokens, int first, bool has_templates);

/* The opening bracket around `at`, and how many commas lie between; LOST at a semicolon. */
int enclosing_bracket(struct tokens *tokens, int at, unsigned *commas);

/* The first token of the name whose last part is at `at`: `a` in a::b<c>::d. */
int qualified_name_start(struct tokens *tokens, int at);

/* The opening brace around the token at `at`, and the one that the brace at `close` closes; or
 * LOST. They may lie far away, so `*tokens` is replaced with tokens that hold them. */
int brace_before(struct tokens **tokens, int at);
int partner_of_brace(struct tokens **tokens, int close);

/* The innermost pair of braces around an offset, and the one around that; NULL if there is none. */
const struct brace *brace_around(struct resolver *resolver, struct code_file *file,
                                 uint32_t offset);
const struct brace *brace_outer(const struct code_file *file, const struct brace *brace);

#endif
