#include "extract/scan/dialect.h"

#include "extract/scan/keywords.h"
#include "facts/name.h"

enum { OPERATOR_TOKENS_MAX = 32 };

/* The kind that a name would have as a keyword of C++, or TOKEN_END. */
static enum token_kind cxx_keyword(const struct analysis *analysis, const struct token *token)
{
    if (token->kind != TOKEN_NAME)
        return TOKEN_END;
    uint8_t keyword = analysis->words.words.items[token_occurrence(analysis, token)->word].keyword;
    return keyword & KEYWORD_CXX_ONLY ? keyword & ~KEYWORD_CXX_ONLY : TOKEN_END;
}

static bool is_word(const struct token *token)
{
    return token->kind == TOKEN_NAME || token_is_keyword(token->kind);
}

static bool starts_statement(const struct token *token)
{
    enum token_kind before = token[-1].kind;
    return before == TOKEN_END || before == TOKEN_SEMICOLON || before == TOKEN_OPEN_BRACE ||
           before == TOKEN_CLOSE_BRACE || (token->flags & TOKEN_STARTS_LINE);
}

static bool proves_cxx(const struct analysis *analysis, const struct token *token)
{
    enum token_kind next = token[1].kind;
    switch (cxx_keyword(analysis, token)) {
    case TOKEN_CLASS:
    case TOKEN_NAMESPACE:
    case TOKEN_USING:
        return (next == TOKEN_NAME || next == TOKEN_OPEN_BRACE) &&
               (token[-1].kind == TOKEN_ENUM || token_is_name(analysis, token - 1, "ref") ||
                (starts_statement(token) && !token_is_tag(token[-1].kind)));
    case TOKEN_SPECIFIER:
        return !token_is_name(analysis, token, "thread_local") && is_word(token + 1) &&
               starts_statement(token);
    case TOKEN_INLINE:
    case TOKEN_FRIEND:
    case TOKEN_TYPENAME:
        return is_word(token + 1) && next != TOKEN_ATTRIBUTE;
    case TOKEN_TEMPLATE:
    case TOKEN_CAST:
        return next == TOKEN_LESS;
    case TOKEN_ACCESS:
        return next == TOKEN_COLON && starts_statement(token);
    case TOKEN_NOEXCEPT:
        return token[-1].kind == TOKEN_CLOSE_PAREN;
    case TOKEN_OPERATOR_KEYWORD:
        return next >= TOKEN_ASSIGN && next <= TOKEN_OPERATOR && token[2].kind == TOKEN_OPEN_PAREN;
    default:
        /* a::b, and size() const { */
        return (next == TOKEN_SCOPE && token[2].kind == TOKEN_NAME) ||
               (next == TOKEN_OPEN_PAREN && token[2].kind == TOKEN_CLOSE_PAREN &&
                token[3].kind == TOKEN_QUALIFIER &&
                (token[4].kind == TOKEN_OPEN_BRACE || token[4].kind == TOKEN_SEMICOLON));
    }
}

bool dialect_is_cxx(const struct analysis *analysis, const struct token *first,
                    const struct token *end)
{
    for (const struct token *token = first; token < end; token++)
        if (token->kind == TOKEN_NAME && proves_cxx(analysis, token))
            return true;
    return false;
}

static bool ends_declarator(enum token_kind kind)
{
    return kind == TOKEN_SEMICOLON || kind == TOKEN_COMMA || kind == TOKEN_CLOSE_PAREN ||
           kind == TOKEN_ASSIGN || token_selects_member(kind);
}

/* Headers for both languages, and C++ older than a keyword, use some as names. */
static bool stands_as_name(const struct token *token, enum token_kind keyword)
{
    enum token_kind before = token[-1].kind;
    enum token_kind next = token[1].kind;
    switch (keyword) {
    case TOKEN_OPERATOR_KEYWORD:
        return next == TOKEN_SEMICOLON || next == TOKEN_CLOSE_PAREN;
    case TOKEN_TEMPLATE:
        return ends_declarator(next);
    case TOKEN_CONCEPT:
        return next != TOKEN_NAME;
    case TOKEN_NEW:
    case TOKEN_DELETE:
    case TOKEN_CLASS:
    case TOKEN_TYPENAME:
        if (before == TOKEN_OPERATOR_KEYWORD || before == TOKEN_ASSIGN || before == TOKEN_LESS ||
            before == TOKEN_COMMA || before == TOKEN_GREATER || before == TOKEN_OPEN_PAREN)
            return token_selects_member(next);
        return token_selects_member(before) ? !is_word(token + 1) : ends_declarator(next);
    case TOKEN_NAMESPACE:
    case TOKEN_ACCESS:
    case TOKEN_REQUIRES:
    case TOKEN_TRY:
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_OPERATOR:
        return token_selects_member(before) || ends_declarator(next);
    default:
        return before == TOKEN_DOT;
    }
}

void dialect_mark_keywords(struct analysis *analysis, struct token *first, const struct token *end)
{
    for (struct token *token = first; token < end; token++) {
        enum token_kind keyword = cxx_keyword(analysis, token);
        struct occurrence *name = keyword ? token_occurrence(analysis, token) : NULL;
        if (!name || name->binding != NONE || stands_as_name(token, keyword))
            continue;
        analysis->words.words.items[name->word].flags |= WORD_IN_TEXT;
        token->kind = keyword;
        /* `operator` keeps its occurrence, for the whole name to take. */
        if (keyword != TOKEN_OPERATOR_KEYWORD)
            token->link = name->word;
        name->word = NONE;
    }
}

/* The last token of the name that starts at the keyword `operator`, or NULL. */
static struct token *operator_end(struct token *keyword, bool *converts)
{
    struct token *first = keyword + 1;
    *converts = false;
    switch (first->kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
        return token_closes(first[1].kind) ? first + 1 : NULL;
    case TOKEN_NEW:
    case TOKEN_DELETE:
        return first[1].kind == TOKEN_OPEN_BRACKET && token_closes(first[2].kind) ? first + 2
                                                                                  : first;
    case TOKEN_GREATER:
        return first + (first[1].kind == TOKEN_GREATER && first[1].offset == first->offset + 1);
    case TOKEN_STRING:
        return first + is_word(first + 1);
    case TOKEN_END:
    case TOKEN_HASH:
        return NULL;
    default:
        break;
    }
    if (!is_word(first) && first->kind != TOKEN_SCOPE)
        return token_closes(first->kind) || token_opens(first->kind) ? NULL : first;
    *converts = true;
    struct token *last = first;
    for (; last - first < OPERATOR_TOKENS_MAX; last++) {
        enum token_kind next = last[1].kind;
        if (next == TOKEN_END || next == TOKEN_SEMICOLON || token_opens(next) || token_closes(next))
            return last;
    }
    return NULL;
}

static void join(struct analysis *analysis, struct token *first, struct token *last,
                 uint32_t occurrence, GString *scratch)
{
    g_string_truncate(scratch, 0);
    uint32_t end = last->offset + last->length;
    for (struct token *token = first; token <= last; token++) {
        name_append_token(scratch, token_text(analysis, token));
        if (token > first)
            *token = (struct token){.offset = token->offset, .kind = TOKEN_HASH};
    }
    struct occurrence *name = &analysis->occurrences.items[occurrence];
    name->word = word_table_intern_copy(&analysis->words, slice_of_string(scratch));
    name->offset = first->offset;
    name->length = end - first->offset;
    first->kind = TOKEN_NAME;
    first->link = occurrence;
    first->length = (uint16_t)MIN(name->length, UINT16_MAX);
}

static bool names_destructor(const struct token *tilde)
{
    if (tilde[1].kind != TOKEN_NAME)
        return false;
    enum token_kind before = tilde[-1].kind;
    if (before == TOKEN_SCOPE || token_selects_member(before))
        return true;
    if (tilde[2].kind != TOKEN_OPEN_PAREN && tilde[2].kind != TOKEN_LESS)
        return false;
    if (tilde[2].kind == TOKEN_OPEN_PAREN && tilde[3].kind != TOKEN_CLOSE_PAREN &&
        !(tilde[3].kind == TOKEN_TYPE && tilde[4].kind == TOKEN_CLOSE_PAREN))
        return false;
    switch (before) {
    case TOKEN_SEMICOLON:
    case TOKEN_CLOSE_BRACE:
    case TOKEN_SPECIFIER:
    case TOKEN_INLINE:
    case TOKEN_NAME:
    case TOKEN_CLOSE_BRACKET:
        return true;
    case TOKEN_OPEN_BRACE:
        return tilde[2].kind == TOKEN_OPEN_PAREN;
    case TOKEN_COLON:
        return tilde[-2].kind == TOKEN_ACCESS || (tilde->flags & TOKEN_STARTS_LINE);
    case TOKEN_CLOSE_PAREN:
    case TOKEN_END:
        return tilde->flags & TOKEN_STARTS_LINE;
    default:
        return false;
    }
}

void dialect_join_names(struct analysis *analysis, token_vector *tokens, GString *scratch)
{
    for (size_t at = 1; at + 1 < tokens->count; at++) {
        struct token *token = &tokens->items[at];
        if (token->kind == TOKEN_OPERATOR_KEYWORD) {
            bool converts;
            struct token *last = operator_end(token, &converts);
            if (last) {
                join(analysis, token, last, token->link, scratch);
                token->flags |= TOKEN_OPERATOR_NAME | (converts ? TOKEN_TYPELESS_NAME : 0);
            }
        } else if (token->kind == TOKEN_TILDE && names_destructor(token) &&
                   token_occurrence(analysis, token + 1)->binding == NONE) {
            join(analysis, token, token + 1, token[1].link, scratch);
            token->flags |= TOKEN_TYPELESS_NAME;
        }
    }
}
