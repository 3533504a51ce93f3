/* Where a declaration starts, and the keywords that stand before its name. */
#include "resolve/c/rules.h"

#include "util/lines.h"

enum { HEAD_TOKENS_MAX = 24 }; /* between a tag and its body */

struct tokens *declaration_tokens(struct resolver *resolver, struct declaration *declaration,
                                  int *at)
{
    if (declaration->made_by && !declaration->expansion)
        find_expansion(resolver, declaration);
    *at = declaration->at;
    if (declaration->made_by)
        return declaration->expansion;
    return language_is_c_family(declaration->file->language)
               ? tokens_at(resolver, declaration->file, declaration->offset)
               : NULL;
}

int tag_of_body(struct tokens **tokens, int close)
{
    int at = partner_of_brace(tokens, close);
    for (int passed = 0; at != LOST && passed < HEAD_TOKENS_MAX; passed++) {
        enum token_kind kind = kind_at(*tokens, --at);
        if (token_is_tag(kind))
            return at;
        if (kind == TOKEN_CLOSE_PAREN && kind_at(*tokens, partner_of(*tokens, at) - 1) != TOKEN_END)
            at = passed == 0 && kind_at(*tokens, partner_of(*tokens, at) - 1) != TOKEN_ATTRIBUTE &&
                         !token_is_tag(kind_at(*tokens, partner_of(*tokens, at) - 2))
                     ? LOST
                     : partner_of(*tokens, at);
        else if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_ASSIGN ||
                 token_opens(kind) || token_closes(kind))
            break;
    }
    return LOST;
}

/* A macro's use needs no semicolon: `static GETTER(x)`, and after a blank line the next function.
 */
static bool follows_blank_line(struct tokens *tokens, int at)
{
    struct piece piece = token_at(tokens, at);
    if (!piece.starts_line || tokens->macro)
        return false;
    struct source *source = file_source(tokens->resolver, tokens->file);
    uint32_t end = token_at(tokens, at - 1).offset;
    return line_end_count(source_range(source, end, piece.offset - end)) > 1 &&
           kind_at(tokens, partner_of(tokens, at - 1) - 1) == TOKEN_NAME;
}

int declaration_start(struct tokens *tokens, int at)
{
    for (int open_parentheses = 0;; at--) {
        enum token_kind kind = kind_at(tokens, at - 1);
        if (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET) {
            int open = partner_of(tokens, at - 1);
            if (open == LOST || follows_blank_line(tokens, at))
                return at;
            at = open + 1;
        } else if (kind == TOKEN_OPEN_PAREN && open_parentheses++ < 2 &&
                   (token_is_pointer(kind_at(tokens, at)) ||
                    kind_at(tokens, at + 1) == TOKEN_CLOSE_PAREN)) {
            continue; /* as in (*name) */
        } else if (kind == TOKEN_CLOSE_BRACE && kind_at(tokens, at) == TOKEN_COMMA &&
                   partner_of(tokens, at - 1) != LOST) {
            at = partner_of(tokens, at - 1) + 1; /* an earlier declarator's initialiser */
        } else if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || token_opens(kind) ||
                   kind == TOKEN_CLOSE_BRACE ||
                   (kind == TOKEN_COLON && kind_at(tokens, at - 2) == TOKEN_ACCESS)) {
            return at;
        }
    }
}

const struct declaration *qualified_variable_before(struct tokens *tokens, int at)
{
    enum { TOKENS_BEFORE_JUMP = 64 };
    struct resolver *resolver = tokens->resolver;
    for (; tokens->outer; tokens = tokens->outer)
        at = tokens->use_first;
    if (!file_is_cxx(tokens->file) || tokens->is_directive)
        return NULL;
    const struct scope *scope = scope_at(resolver, tokens->file, tokens->offset);
    if (scope && scope->kind != KIND_NAMESPACE)
        return NULL;
    for (int walked = 1;; walked++) {
        /* In a long table, the way leads through its opening brace. */
        at = walked % TOKENS_BEFORE_JUMP ? at : brace_before(&tokens, at);
        struct piece piece = token_at(tokens, --at);
        enum token_kind after = kind_at(tokens, at + 1);
        if (piece.kind == TOKEN_END || piece.kind == TOKEN_SEMICOLON ||
            (piece.kind == TOKEN_CLOSE_BRACE && after != TOKEN_COMMA && after != TOKEN_DOT))
            return NULL;
        bool may_declare =
            after == TOKEN_ASSIGN || (token_opens(after) && kind_at(tokens, at - 1) == TOKEN_SCOPE);
        struct declaration *declared =
            piece.kind == TOKEN_NAME && may_declare
                ? declaration_at(resolver, piece.file, piece.text, piece.offset)
                : NULL;
        if (declared && !declared->is_local)
            return *declared->qualifier && !declared->body ? declared : NULL;
        at = token_closes(piece.kind) ? partner_of(tokens, at) : at;
    }
}

bool declaration_says(struct resolver *resolver, struct declaration *declaration,
                      enum token_kind keyword)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, declaration, &name);
    if (!tokens)
        return false;
    int start = declaration_start(tokens, name);
    /* static struct { ... } name; */
    if (kind_at(tokens, start - 1) == TOKEN_CLOSE_BRACE && declaration->kind == KIND_VARIABLE &&
        start + 2 >= name) {
        struct tokens *head = tokens;
        int tag = tag_of_body(&head, start - 1);
        if (tag != LOST) {
            tokens = head;
            name = tag;
            start = declaration_start(tokens, tag);
        }
    }
    for (int at = start; at < name && at >= start; at = token_past(tokens, at, false))
        if (kind_at(tokens, at) == keyword)
            return true;
    return false;
}

bool declaration_has_word(struct resolver *resolver, struct declaration *declaration,
                          const char *word)
{
    int name;
    struct tokens *tokens = declaration_tokens(resolver, declaration, &name);
    for (int at = tokens ? declaration_start(tokens, name) : LOST;
         tokens && !strchr("{;", *token_at(tokens, at).text); at = token_past(tokens, at, false))
        if (text_at_is(tokens, at, word))
            return true;
    return false;
}
