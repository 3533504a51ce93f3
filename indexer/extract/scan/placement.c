#include "extract/scan/placement.h"

#include "extract/scan/dialect.h"

enum { ADDRESS_TOKENS_MAX = 64 };

static bool is_operand(enum token_kind kind)
{
    return kind == TOKEN_NUMBER || kind == TOKEN_STRING || kind == TOKEN_NAME;
}

/* Past a number, a name, a section or a group; NULL if there is none. */
static struct token *operand_end(struct token *first)
{
    if (is_operand(first->kind) && (first->kind != TOKEN_NAME || first[1].kind != TOKEN_OPEN_PAREN))
        return first + 1;
    struct token *at = first + (first->kind == TOKEN_NAME);
    if (at->kind != TOKEN_OPEN_PAREN)
        return NULL;
    for (int depth = 0; at < first + ADDRESS_TOKENS_MAX && at->kind != TOKEN_END; at++) {
        depth += token_opens(at->kind) - token_closes(at->kind);
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

/* Past an address that ends a declarator, as `BASE + 2` or `0x20:3` may; else NULL. */
static struct token *address_end(struct token *first)
{
    for (struct token *at = first; at < first + ADDRESS_TOKENS_MAX; at++) {
        if (!(at = operand_end(at)))
            return NULL;
        if (at->kind == TOKEN_SEMICOLON || at->kind == TOKEN_COMMA || at->kind == TOKEN_ASSIGN ||
            at->kind == TOKEN_OPEN_BRACE)
            return at;
        if (at->kind != TOKEN_SIGN && at->kind != TOKEN_STAR && at->kind != TOKEN_OPERATOR &&
            at->kind != TOKEN_COLON)
            return NULL;
    }
    return NULL;
}

static bool ends_declarator(const struct token *token)
{
    return token->kind == TOKEN_NAME || token_closes(token->kind);
}

/* The lexer makes no token of an @. */
static bool follows_at_sign(const struct analysis *analysis, const struct token *token)
{
    const char *text = analysis->text.data;
    uint32_t at = token->offset;
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    return at > 0 && text[at - 1] == '@';
}

/* Past the placement that starts with the word `_at_` or `__at`; NULL where it is a plain name. */
static struct token *keyword_end(const struct analysis *analysis, struct token *word)
{
    bool is_number = word[1].kind == TOKEN_NUMBER ||
                     (word[1].kind == TOKEN_OPEN_PAREN && word[2].kind == TOKEN_NUMBER);
    /* The libraries of C++ have functions and variables that are called `__at`. */
    if (!is_number && word[1].kind != TOKEN_NAME && language_is_cxx(analysis->language))
        return NULL;
    struct token *end = ends_declarator(word - 1) ? address_end(word + 1) : NULL;
    if (end)
        return is_number || word[1].kind == TOKEN_NAME || word[-1].kind != TOKEN_NAME ||
                       word[-2].kind == TOKEN_NAME || word[-2].kind == TOKEN_STAR ||
                       token_starts_declaration(word[-2].kind)
                   ? end
                   : NULL;
    end = operand_end(word + 1);
    return end && (end->kind == TOKEN_NAME || token_starts_declaration(end->kind)) ? end : NULL;
}

/* The number of a word that the file has, or NONE. */
static uint32_t number_of(const struct analysis *analysis, const char *text)
{
    const struct word *word = word_table_find(&analysis->words, slice_of(text));
    return word ? (uint32_t)(word - analysis->words.words.items) : NONE;
}

bool placement_absorb(struct analysis *analysis, token_vector *tokens, bool has_at_sign)
{
    uint32_t keil = number_of(analysis, "_at_");
    uint32_t sdcc = number_of(analysis, "__at");
    if (!has_at_sign && keil == NONE && sdcc == NONE)
        return false;
    bool has_absorbed = false;
    for (struct token *token = tokens->items + 1; token < vector_last(tokens); token++) {
        struct occurrence *name =
            token->kind == TOKEN_NAME ? token_occurrence(analysis, token) : NULL;
        struct token *end = NULL;
        if (name && (name->word == keil || name->word == sdcc)) {
            end = keyword_end(analysis, token);
            name->is_keyword = end != NULL;
        } else if (has_at_sign && ends_declarator(token - 1) && follows_at_sign(analysis, token) &&
                   !follows_at_sign(analysis, token - 1)) { /* a template's @NAME@ */
            end = address_end(token);
        }
        if (end) {
            tokens_absorb(token, end);
            has_absorbed = true;
        }
    }
    return has_absorbed;
}
