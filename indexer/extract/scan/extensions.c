#include "extract/scan/extensions.h"

#include "extract/scan/characters.h"
#include "extract/scan/dialect.h"
#include "util/lines.h"

/* Of a launch's configuration, and of the head of an enum or a loop. */
enum { LOOKAHEAD_MAX = 128 };

struct keywords {
    enum token_kind kind;
    const char *words;
};

static const struct keywords cuda_keywords[] = {
    {TOKEN_SPECIFIER, "__global__ __device__ __host__ __shared__ __constant__ __managed__ "
                      "__noinline__ __grid_constant__"},
    {TOKEN_INLINE, "__forceinline__"},
    {TOKEN_ATTRIBUTE, "__launch_bounds__ __align__ __cluster_dims__"},
    {TOKEN_END, NULL},
};

static const struct keywords opencl_keywords[] = {
    {TOKEN_QUALIFIER,
     "kernel global local constant private generic read_only write_only read_write "
     "pipe __kernel __global __local __constant __private __generic __read_only "
     "__write_only __read_write"},
    {TOKEN_END, NULL},
};

static const struct keywords objc_keywords[] = {
    {TOKEN_QUALIFIER,
     "__strong __weak __block __autoreleasing __unsafe_unretained __bridge __kindof "
     "__nullable __nonnull"},
    {TOKEN_VALUE, "self super"},
    {TOKEN_END, NULL},
};

/* After an @. A block with no head is read as that of a `try`, and one with a head as a loop's. */
static const struct keywords objc_at_keywords[] = {
    {TOKEN_OBJC, "interface implementation protocol end property class synthesize dynamic optional "
                 "required compatibility_alias import"},
    {TOKEN_ACCESS, "public protected private package"},
    {TOKEN_TRY, "try finally autoreleasepool"},
    {TOKEN_CATCH, "catch"},
    {TOKEN_RETURN, "throw"},
    {TOKEN_WHILE, "synchronized"},
    {TOKEN_SIZEOF, "selector encode available defs"},
    {TOKEN_END, NULL},
};

static enum token_kind kind_in(const struct keywords *keywords, struct slice word)
{
    while (keywords->kind != TOKEN_END && !is_listed_word(word, keywords->words))
        keywords++;
    return keywords->kind;
}

bool extensions_is_impostor(struct slice text, enum language language)
{
    if (language != LANGUAGE_OBJC && language != LANGUAGE_OPENCL)
        return false;
    const char *at = text.data + bom_length(text);
    at += strspn(at, " \t\r\n\f");
    if (language == LANGUAGE_OPENCL)
        return *at == ';' || *at == '(' || g_str_has_prefix(at, "#|");
    return *at == '%' || *at == '(' || g_str_has_prefix(at, "function ") ||
           g_str_has_prefix(at, "classdef ") || g_str_has_prefix(at, "## ") ||
           g_str_has_prefix(at, ":-");
}

static char byte_before(const struct analysis *analysis, const struct token *token)
{
    return (char)(token->offset ? analysis->text.data[token->offset - 1] : 0);
}

static bool is_written(const struct analysis *analysis, const struct token *token, const char *text)
{
    return token->kind == TOKEN_OPERATOR &&
           slice_equal(token_text(analysis, token), slice_of(text));
}

bool extensions_is_objective_c(const struct analysis *analysis, const token_vector *tokens)
{
    VECTOR_FOREACH (const struct token, token, tokens)
        if (token->kind == TOKEN_NAME && byte_before(analysis, token) == '@' &&
            token[1].kind == TOKEN_NAME &&
            is_listed_word(token_text(analysis, token), "interface protocol class implementation"))
            return true;
    return false;
}

/* kernel<<<blocks, threads>>>(x) is read as kernel(blocks, threads)(x). */
static void read_launch(struct analysis *analysis, struct token *open)
{
    for (struct token *at = open + 2; at < open + LOOKAHEAD_MAX; at++) {
        if (at->kind == TOKEN_END || at->kind == TOKEN_SEMICOLON)
            return;
        if (at[0].kind == TOKEN_GREATER && at[1].kind == TOKEN_GREATER &&
            at[2].kind == TOKEN_GREATER && at[3].kind == TOKEN_OPEN_PAREN) {
            open->kind = TOKEN_OPEN_PAREN;
            tokens_absorb(open + 1, open + 2);
            at->kind = TOKEN_CLOSE_PAREN;
            tokens_absorb(at + 1, at + 3);
            return;
        }
    }
    analysis->limit = "a launch's configuration is too long, so the launch is not taken as a call";
}

/* `void (^name)(int)` is read as a pointer to a function. A literal, ^(int x) { ... }, has the form
 * of C++'s `requires (int x) { ... }`, and is read as one. */
static void read_caret(struct token *caret)
{
    enum token_kind before = caret[-1].kind;
    if (before == TOKEN_NAME || before == TOKEN_NUMBER || token_closes(before))
        return;
    struct token *last = caret;
    while (last < caret + LOOKAHEAD_MAX &&
           (last[1].kind == TOKEN_NAME || last[1].kind == TOKEN_STAR ||
            token_starts_declaration(last[1].kind)))
        last++;
    if (last[1].kind == TOKEN_OPEN_PAREN)
        last->kind = TOKEN_REQUIRES;
    else if (before == TOKEN_OPEN_PAREN && last[1].kind == TOKEN_CLOSE_PAREN)
        caret->kind = TOKEN_STAR;
}

/* typedef ENUM_MACRO(int, Name) { is read as enum Name {. */
static void read_enum_macro(struct token *keyword)
{
    if (keyword[1].kind != TOKEN_NAME || keyword[2].kind != TOKEN_OPEN_PAREN)
        return;
    struct token *comma = keyword + 3;
    while (comma < keyword + LOOKAHEAD_MAX &&
           (comma->kind == TOKEN_NAME || comma->kind == TOKEN_TYPE))
        comma++;
    if (comma->kind != TOKEN_COMMA || comma[1].kind != TOKEN_NAME ||
        comma[2].kind != TOKEN_CLOSE_PAREN || comma[3].kind != TOKEN_OPEN_BRACE)
        return;
    keyword->kind = TOKEN_ENUM;
    tokens_absorb(keyword + 1, comma + 1);
    tokens_absorb(comma + 2, comma + 3);
}

/* for (Item *item in items) is read as C++'s loop over a range. */
static void read_loop(struct analysis *analysis, struct token *keyword)
{
    if (keyword[1].kind != TOKEN_OPEN_PAREN)
        return;
    for (struct token *at = keyword + 2; at < keyword + LOOKAHEAD_MAX; at++) {
        if (at->kind == TOKEN_END || at->kind == TOKEN_SEMICOLON || at->kind == TOKEN_ASSIGN ||
            token_closes(at->kind))
            return;
        if (at[-1].kind == TOKEN_NAME && token_is_name(analysis, at, "in")) {
            token_make_keyword(analysis, at, TOKEN_COLON);
            return;
        }
    }
}

static void apply_objective_c(struct analysis *analysis, struct token *token)
{
    bool is_word = token->kind == TOKEN_NAME || token_is_keyword(token->kind);
    if (is_word && byte_before(analysis, token) == '@') {
        enum token_kind kind = kind_in(objc_at_keywords, token_text(analysis, token));
        /* @protocol(Name) is a value, but @property (copy) is not. */
        if (token[1].kind == TOKEN_OPEN_PAREN &&
            is_listed_word(token_text(analysis, token), "protocol"))
            kind = TOKEN_SIZEOF;
        if (kind)
            token_make_keyword(analysis, token, kind);
    } else if (token->kind == TOKEN_TYPEDEF) {
        read_enum_macro(token);
    } else if (token->kind == TOKEN_FOR) {
        read_loop(analysis, token);
    } else if (is_written(analysis, token, "^")) {
        read_caret(token);
    }
}

/* Code that was written for other compilers may have a variable `local`, or a parameter `self`. */
static bool may_be_keyword(const struct analysis *analysis, const struct token *name,
                           enum token_kind kind)
{
    enum token_kind next = name[1].kind;
    if (token_occurrence(analysis, name)->binding != NONE || token_selects_member(name[-1].kind))
        return false;
    if (kind == TOKEN_VALUE)
        return name[-1].kind != TOKEN_STAR && (name[-1].kind != TOKEN_NAME || next == TOKEN_NAME);
    return token_text(analysis, name).data[0] == '_' || next == TOKEN_NAME ||
           token_starts_declaration(next) || next == TOKEN_ATTRIBUTE ||
           (next == TOKEN_STAR && token_starts_declaration(name[-1].kind));
}

void extensions_apply(struct analysis *analysis, token_vector *tokens)
{
    enum language language = analysis->language;
    const struct keywords *keywords = language == LANGUAGE_CUDA     ? cuda_keywords
                                      : language == LANGUAGE_OPENCL ? opencl_keywords
                                                                    : objc_keywords;
    for (struct token *token = tokens->items + 1; token < vector_last(tokens); token++) {
        if (language_is_objective(language))
            apply_objective_c(analysis, token);
        else if (language == LANGUAGE_CUDA && token[1].kind == TOKEN_LESS &&
                 !token_is_name(analysis, token - 1, "operator") &&
                 is_written(analysis, token, "<<"))
            read_launch(analysis, token);
        enum token_kind kind =
            token->kind == TOKEN_NAME ? kind_in(keywords, token_text(analysis, token)) : TOKEN_END;
        if (kind && may_be_keyword(analysis, token, kind))
            token_make_keyword(analysis, token, kind);
    }
}
