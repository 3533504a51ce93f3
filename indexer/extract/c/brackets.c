#include "extract/c/brackets.h"

struct open_bracket {
    uint32_t index;
    uint32_t flush_brace; /* the place on the stack of the innermost brace at the margin, plus 1 */
};

struct pairing {
    struct token *tokens;
    const char *text;
    VECTOR(struct open_bracket) stack;
    size_t open_braces;
    /* Of braces opened over braces closed. While there is one, the margin tells which to give up.
     */
    ptrdiff_t surplus;
    bool line_is_flush, statement_is_flush;
};

static bool is_at_margin(const struct pairing *pairing, const struct token *token)
{
    return token->offset == 0 || pairing->text[token->offset - 1] == '\n' ||
           pairing->text[token->offset - 1] == '\r';
}

static struct token *innermost(const struct pairing *pairing)
{
    return pairing->stack.count ? &pairing->tokens[vector_last(&pairing->stack)->index] : NULL;
}

static struct token *pop(struct pairing *pairing)
{
    struct token *open = &pairing->tokens[pairing->stack.items[--pairing->stack.count].index];
    pairing->open_braces -= open->kind == TOKEN_OPEN_BRACE;
    return open;
}

static void disown(struct token *bracket)
{
    bool is_brace = bracket->kind == TOKEN_OPEN_BRACE || bracket->kind == TOKEN_CLOSE_BRACE;
    bracket->kind = is_brace ? TOKEN_SEMICOLON : TOKEN_OPERATOR;
}

static void push(struct pairing *pairing, uint32_t index)
{
    bool is_brace = pairing->tokens[index].kind == TOKEN_OPEN_BRACE;
    uint32_t flush = pairing->stack.count ? vector_last(&pairing->stack)->flush_brace : 0;
    if (is_brace && (pairing->line_is_flush || pairing->statement_is_flush))
        flush = (uint32_t)pairing->stack.count + 1;
    *vector_push(&pairing->stack) = (struct open_bracket){index, flush};
    pairing->open_braces += is_brace;
}

static void join(struct pairing *pairing, struct token *close)
{
    struct token *open = pop(pairing);
    open->link = close->link = (uint32_t)(close - open);
    /* { { a; } } is a block, and no list. */
    struct token *outer = innermost(pairing);
    if (outer && (open[-1].kind == TOKEN_OPEN_BRACE || open[-1].kind == TOKEN_CLOSE_BRACE) &&
        open->kind == TOKEN_OPEN_BRACE)
        outer->flags |= open->flags & TOKEN_HOLDS_STATEMENT;
}

static void close_brace(struct pairing *pairing, struct token *close)
{
    if (pairing->open_braces == 0) {
        pairing->surplus += pairing->surplus < 0;
        disown(close);
        return;
    }
    while (innermost(pairing)->kind != TOKEN_OPEN_BRACE)
        disown(pop(pairing));
    uint32_t flush = vector_last(&pairing->stack)->flush_brace;
    if (pairing->surplus < 0 && flush == pairing->stack.count && token_starts_line(close) &&
        !is_at_margin(pairing, close) && close[1].kind != TOKEN_SEMICOLON) {
        pairing->surplus++;
        disown(close);
        return;
    }
    while (pairing->surplus > 0 && flush && pairing->stack.count > flush &&
           is_at_margin(pairing, close)) {
        pairing->surplus -= innermost(pairing)->kind == TOKEN_OPEN_BRACE;
        disown(pop(pairing));
    }
    while (innermost(pairing)->kind != TOKEN_OPEN_BRACE)
        disown(pop(pairing));
    join(pairing, close);
}

static ptrdiff_t brace_surplus(const token_vector *tokens)
{
    ptrdiff_t depth = 0;
    VECTOR_FOREACH (const struct token, token, tokens)
        depth += (token->kind == TOKEN_OPEN_BRACE) - (token->kind == TOKEN_CLOSE_BRACE);
    return depth;
}

static void follow_margin(struct pairing *pairing, const struct token *token)
{
    if (token_starts_line(token))
        pairing->line_is_flush = is_at_margin(pairing, token);
    enum token_kind before = token[-1].kind;
    if (before == TOKEN_SEMICOLON || before == TOKEN_OPEN_BRACE || before == TOKEN_CLOSE_BRACE ||
        before == TOKEN_COLON || before == TOKEN_END)
        pairing->statement_is_flush = token_starts_line(token) && pairing->line_is_flush;
}

/* Moves the final TOKEN_END back, and closes the open braces before it. */
static void close_all(struct pairing *pairing, token_vector *tokens)
{
    struct token end = tokens->items[--tokens->count];
    vector_reserve(tokens, tokens->count + pairing->open_braces + 1);
    pairing->tokens = tokens->items;
    pairing->surplus = 0;
    while (pairing->open_braces) {
        struct token *close = &tokens->items[tokens->count++];
        *close =
            (struct token){.offset = end.offset, .kind = TOKEN_CLOSE_BRACE, .flags = end.flags};
        close_brace(pairing, close);
    }
    tokens->items[tokens->count++] = end;
    while (pairing->stack.count)
        disown(pop(pairing));
}

void brackets_pair(token_vector *tokens, const char *text)
{
    struct pairing pairing = {
        .tokens = tokens->items, .text = text, .surplus = brace_surplus(tokens)};
    for (uint32_t at = 1; at + 1 < tokens->count; at++) {
        struct token *token = &tokens->items[at];
        if (G_UNLIKELY(pairing.surplus))
            follow_margin(&pairing, token);
        if (token_opens(token->kind)) {
            push(&pairing, at);
        } else if (token->kind == TOKEN_CLOSE_BRACE) {
            close_brace(&pairing, token);
        } else if (token_closes(token->kind)) {
            const struct token *open = innermost(&pairing);
            if (open && open->kind + (TOKEN_CLOSE_PAREN - TOKEN_OPEN_PAREN) == token->kind)
                join(&pairing, token);
            else
                disown(token);
        } else if (token->kind == TOKEN_SEMICOLON ||
                   (token_starts_statement(token->kind) && token->kind != TOKEN_DEFAULT)) {
            if (pairing.stack.count)
                innermost(&pairing)->flags |= TOKEN_HOLDS_STATEMENT;
        } else if (token->kind == TOKEN_END) {
            while (pairing.stack.count)
                disown(pop(&pairing));
        }
    }
    if (pairing.stack.count)
        close_all(&pairing, tokens);
    vector_release(&pairing.stack);
}
