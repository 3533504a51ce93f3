#include "extract/c/angles.h"

/* Together these keep a file of nothing but < linear. */
enum { STEPS_MAX = 2048, NESTING_MAX = 24 };

static bool stands_apart(const struct token *token)
{
    return !token_touches_next(token - 1) && !token_touches_next(token) &&
           !token_starts_line(token + 1);
}

static bool may_open(const struct token *less)
{
    return less[-1].kind == TOKEN_NAME || less[-1].kind == TOKEN_TEMPLATE ||
           less[-1].kind == TOKEN_CAST;
}

/* `has_logic` is set if an operator of conditions stands directly inside. */
static const struct token *match(struct analysis *analysis, const struct token *less,
                                 bool *has_logic)
{
    /* Where the outer < hugs its neighbours, an inner one that does not is a comparison. */
    bool is_airy = stands_apart(less);
    bool lists_parameters = less[-1].kind == TOKEN_TEMPLATE || less[-1].kind == TOKEN_CLOSE_BRACKET;
    unsigned depth = 1;
    const struct token *at = less + 1;
    for (unsigned steps = 0; steps < STEPS_MAX && depth < NESTING_MAX; steps++) {
        switch (at->kind) {
        case TOKEN_LESS:
            depth += may_open(at) && (is_airy || !stands_apart(at) || at[-1].kind != TOKEN_NAME);
            break;
        case TOKEN_GREATER:
            if (--depth == 0)
                return at + 1;
            break;
        case TOKEN_AND:
            *has_logic |= at[1].kind != TOKEN_GREATER && at[1].kind != TOKEN_COMMA &&
                          at[1].kind != TOKEN_ELLIPSIS;
            break;
        case TOKEN_OR:
        case TOKEN_QUESTION:
        case TOKEN_ARROW:
            *has_logic = true;
            break;
        case TOKEN_ASSIGN:
            if (!lists_parameters)
                return NULL;
            break;
        case TOKEN_END:
        case TOKEN_SEMICOLON:
        case TOKEN_UPDATE:
        case TOKEN_STEP:
            return NULL;
        default:
            if (token_closes(at->kind) ||
                (at->kind == TOKEN_OPEN_BRACE && (at->flags & TOKEN_HOLDS_STATEMENT)))
                return NULL;
        }
        at = token_after(at);
    }
    analysis->limit = "a list in <...> is too long or too deep, and is indexed by name only";
    return NULL;
}

const struct token *angles_in_type(struct analysis *analysis, const struct token *less)
{
    bool has_logic = false;
    return match(analysis, less, &has_logic);
}

const struct token *angles_in_expression(struct analysis *analysis, const struct token *less)
{
    bool has_logic = false;
    const struct token *after = stands_apart(less) ? NULL : match(analysis, less, &has_logic);
    if (!after || after->kind == TOKEN_NUMBER || after->kind == TOKEN_STRING)
        return NULL;
    bool is_operand = after->kind == TOKEN_NAME || after->kind == TOKEN_SIZEOF ||
                      after->kind == TOKEN_SIGN || after->kind == TOKEN_OPEN_PAREN;
    return has_logic && is_operand ? NULL : after;
}
