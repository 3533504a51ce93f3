#include "extract/scan/cxx_cli.h"

#include "extract/scan/characters.h"
#include "extract/scan/dialect.h"

enum { LOOKAHEAD_MAX = 128 }; /* of a property's head, a loop's, or a list of attributes */

static bool is_sign(const struct analysis *analysis, const struct token *token, char sign)
{
    return token->kind == TOKEN_OPERATOR && token->length == 1 &&
           analysis->text.data[token->offset] == sign;
}

static bool is_word(const struct analysis *analysis, const struct token *token, const char *list)
{
    return token->kind == TOKEN_NAME && is_listed_word(token_text(analysis, token), list);
}

static bool ends_type(const struct token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_TYPE || token->kind == TOKEN_GREATER;
}

static bool starts_member(const struct token *token)
{
    enum token_kind before = token[-1].kind;
    return before == TOKEN_END || before == TOKEN_SEMICOLON || before == TOKEN_OPEN_BRACE ||
           before == TOKEN_CLOSE_BRACE || before == TOKEN_COLON || token_is_absorbed(token - 1);
}

/* `ref class`, and the like. */
static bool starts_class(const struct analysis *analysis, const struct token *token)
{
    return (token[1].kind == TOKEN_CLASS || token[1].kind == TOKEN_STRUCT) &&
           token[2].kind == TOKEN_NAME && is_word(analysis, token, "ref value interface");
}

/* Whether a ^ stands where no exclusive or could, or where one would be idle. */
static bool is_surely_handle(const struct token *caret)
{
    if (!ends_type(caret - 1))
        return false;
    enum token_kind next = caret[1].kind;
    if (next == TOKEN_GREATER || next == TOKEN_COMMA || next == TOKEN_CLOSE_PAREN)
        return true;
    const struct token *first = caret - 1;
    while (first->kind == TOKEN_NAME && first[-1].kind == TOKEN_SCOPE &&
           first[-2].kind == TOKEN_NAME)
        first -= 2;
    /* A function's first parameter: `void Run(String^ name`. */
    if (first[-1].kind == TOKEN_OPEN_PAREN && first[-2].kind == TOKEN_NAME)
        return first[-3].kind == TOKEN_TYPE &&
               caret[-1].offset + caret[-1].length == caret->offset &&
               caret->offset + 1 < caret[1].offset;
    return next == TOKEN_NAME &&
           (first[-1].kind == TOKEN_END || first[-1].kind == TOKEN_SEMICOLON ||
            first[-1].kind == TOKEN_CLOSE_BRACE || first[-1].kind == TOKEN_STATIC);
}

static bool is_cli(const struct analysis *analysis, const token_vector *tokens)
{
    const struct word *gcnew = word_table_find(&analysis->words, slice_of("gcnew"));
    bool has_system = word_table_find(&analysis->words, slice_of("System")) != NULL;
    VECTOR_FOREACH (const struct token, token, tokens) {
        if (token->kind == TOKEN_OPERATOR) {
            if (is_sign(analysis, token, '^') &&
                (is_surely_handle(token) ||
                 (has_system && token[-1].kind == TOKEN_NAME && token[-2].kind == TOKEN_SCOPE &&
                  is_word(analysis, token - 3, "System"))))
                return true;
        } else if (token->kind == TOKEN_CLASS || token->kind == TOKEN_STRUCT) {
            if (starts_class(analysis, token - 1))
                return true;
        } else if (gcnew && is_word(analysis, token, "gcnew") && token[1].kind == TOKEN_NAME) {
            return true;
        }
    }
    return false;
}

/* Past the group that `open` starts, if it closes within the look ahead; else NULL. */
static struct token *group_end(struct token *open)
{
    int depth = 0;
    for (struct token *at = open; at < open + LOOKAHEAD_MAX && at->kind != TOKEN_END; at++) {
        depth += token_opens(at->kind) - token_closes(at->kind);
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

static void drop_keyword(struct analysis *analysis, struct token *token)
{
    token_make_keyword(analysis, token, TOKEN_HASH);
    tokens_absorb(token, token + 1);
}

/* `property int Size { int get(); }` is read as `int Size; int get();`. The brace that closes it
 * is found by its depth, which this returns; 0 if it has none. */
static size_t read_property(struct token *keyword, size_t depth)
{
    for (struct token *at = keyword + 1; at < keyword + LOOKAHEAD_MAX; at++) {
        if (at->kind == TOKEN_END || at->kind == TOKEN_SEMICOLON || at->kind == TOKEN_CLOSE_BRACE)
            break;
        if (at->kind == TOKEN_OPEN_BRACE) {
            at->kind = TOKEN_SEMICOLON;
            return depth;
        }
    }
    return 0;
}

/* `for each (T x in list)` is read as a loop over a range. */
static void read_loop(struct analysis *analysis, struct token *each)
{
    drop_keyword(analysis, each);
    for (struct token *at = each + 1; at < each + LOOKAHEAD_MAX && at->kind != TOKEN_END; at++) {
        if (at > each + 1 && at[-1].kind == TOKEN_NAME && is_word(analysis, at, "in")) {
            token_make_keyword(analysis, at, TOKEN_COLON);
            return;
        }
    }
}

static void read_word(struct analysis *analysis, struct token *word)
{
    enum token_kind next = word[1].kind;
    bool precedes_type = next == TOKEN_NAME || token_starts_declaration(next);
    if (starts_class(analysis, word) ||
        (is_word(analysis, word, "sealed abstract") && !precedes_type &&
         (word[-1].kind == TOKEN_CLOSE_PAREN || token_is_absorbed(word - 1) ||
          (word[-1].kind == TOKEN_NAME && token_is_tag(word[-2].kind)))) ||
        (is_word(analysis, word, "sealed abstract") &&
         is_word(analysis, word + 1, "sealed abstract override")) ||
        (is_word(analysis, word, "literal initonly ref") && precedes_type &&
         (starts_member(word) || word[-1].kind == TOKEN_STATIC)))
        drop_keyword(analysis, word);
    else if (is_word(analysis, word, "gcnew"))
        token_make_keyword(analysis, word, TOKEN_NEW);
    else if (is_word(analysis, word, "delegate") && precedes_type)
        token_make_keyword(analysis, word, TOKEN_TYPEDEF);
    else if (is_word(analysis, word, "generic") && next == TOKEN_LESS)
        token_make_keyword(analysis, word, TOKEN_TEMPLATE);
    else if (is_word(analysis, word, "internal") && next == TOKEN_COLON && starts_member(word))
        token_make_keyword(analysis, word, TOKEN_ACCESS);
    else if (is_word(analysis, word, "finally") && next == TOKEN_OPEN_BRACE)
        token_make_keyword(analysis, word, TOKEN_TRY);
    else if (is_word(analysis, word, "each") && word[-1].kind == TOKEN_FOR)
        read_loop(analysis, word);
}

/* A finalizer, `!Name()`, is joined into one name as a destructor is. */
static bool starts_finalizer(const struct token *token)
{
    return token->kind == TOKEN_NOT && (starts_member(token) || token[-1].kind == TOKEN_SCOPE) &&
           token[1].kind == TOKEN_NAME && token[2].kind == TOKEN_OPEN_PAREN &&
           token[3].kind == TOKEN_CLOSE_PAREN &&
           (token[4].kind == TOKEN_OPEN_BRACE || token[4].kind == TOKEN_SEMICOLON);
}

static void read_sign(struct analysis *analysis, struct token *token)
{
    bool follows_handle = token[-1].kind == TOKEN_STAR;
    if (is_sign(analysis, token, '^') && (ends_type(token - 1) || follows_handle)) {
        token->kind = TOKEN_STAR;
    } else if (is_sign(analysis, token, '%') && (ends_type(token - 1) || follows_handle)) {
        token->kind = TOKEN_AMPERSAND;
    } else if (starts_finalizer(token)) {
        token->kind = TOKEN_TILDE;
    } else if (token->kind == TOKEN_OPEN_BRACKET && token[1].kind == TOKEN_NAME &&
               (starts_member(token) || token[-1].kind == TOKEN_OPEN_PAREN ||
                token[-1].kind == TOKEN_COMMA)) {
        /* [Attribute] before a declaration, against a lambda's captures. */
        struct token *end = group_end(token);
        if (end && (end->kind == TOKEN_NAME || end->kind == TOKEN_OPEN_BRACKET ||
                    token_is_keyword(end->kind)))
            tokens_absorb(token, end);
    }
}

void cxx_cli_apply(struct analysis *analysis, token_vector *tokens)
{
    if (!is_cli(analysis, tokens))
        return;
    size_t depth = 1;
    size_t property_depth = 0;
    for (struct token *token = tokens->items + 1; token < vector_last(tokens); token++) {
        if (token->kind == TOKEN_OPEN_BRACE) {
            depth++;
        } else if (token->kind == TOKEN_CLOSE_BRACE && depth == property_depth) {
            token->kind = TOKEN_SEMICOLON;
            property_depth = 0;
        } else if (token->kind == TOKEN_CLOSE_BRACE) {
            depth -= depth > 1;
        } else if (is_word(analysis, token, "property event") && !property_depth &&
                   (starts_member(token) || token_starts_declaration(token[-1].kind)) &&
                   (token[1].kind == TOKEN_NAME || token_starts_declaration(token[1].kind)) &&
                   token[2].kind != TOKEN_SEMICOLON) {
            property_depth = read_property(token, depth);
            drop_keyword(analysis, token);
        } else if (token->kind == TOKEN_NAME) {
            read_word(analysis, token);
        } else {
            read_sign(analysis, token);
        }
    }
}
