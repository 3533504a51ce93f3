/* The receivers in DynASM's operands, whose types are named by `.type`:
 *
 *     |.type TAB, GCtab
 *     |.define NEXT_TAB, TAB:CARG1
 *     |  mov RC, TAB:RB->hmask; add RC, NEXT_TAB->asize
 */
#include "resolve/c/rules.h"

enum { DEFINES_MAX = 4 };

/* The tokens at the file's `.type` or `.define` of that name, or NULL. */
static struct tokens *directive_of(struct tokens *use, const char *name, enum kind *kind)
{
    struct declarations own = file_name(use->resolver, use->file, name)->declarations;
    FOREACH_DECLARATION (each, own) {
        struct tokens *tokens = tokens_at(use->resolver, use->file, each->offset);
        *kind = each->kind;
        if (kind_at(tokens, -2) == TOKEN_DOT && kind_at(tokens, 1) == TOKEN_COMMA)
            return tokens;
    }
    return NULL;
}

const struct type *dynasm_receiver(struct tokens *tokens, int arrow)
{
    int at = kind_at(tokens, arrow - 1) == TOKEN_CLOSE_BRACKET ? partner_of(tokens, arrow - 1) - 1
                                                               : arrow - 1;
    if (kind_at(tokens, at - 1) == TOKEN_COLON && !token_at(tokens, at).is_spaced)
        at -= 2;
    const char *name = kind_at(tokens, at) == TOKEN_NAME ? token_at(tokens, at).text : NULL;
    for (int step = 0; name && step < DEFINES_MAX; step++) {
        enum kind kind;
        struct tokens *directive = directive_of(tokens, name, &kind);
        if (directive && kind == KIND_TYPEDEF)
            return read_specifiers(directive, 2, 2 + token_is_tag(kind_at(directive, 2)));
        name =
            directive && kind_at(directive, 2) == TOKEN_NAME ? token_at(directive, 2).text : NULL;
    }
    return NULL;
}
