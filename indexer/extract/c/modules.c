/* The modules of C++20. A name such as `net.http:client` is one occurrence of `client`, qualified
 * by `net::http`, so it is typed and shown as any qualified name is. */
#include "extract/c/parse.h"

enum { MODULE_NAME_TOKENS_MAX = 64 };

/* The last name of `a.b:c`, which starts at `first`; NULL unless it ends the declaration. */
static const struct token *last_part(const struct token *first)
{
    for (const struct token *at = first;
         at < first + MODULE_NAME_TOKENS_MAX && at->kind == TOKEN_NAME; at += 2) {
        if (at[1].kind == TOKEN_SEMICOLON || is_attribute_list(at + 1))
            return at;
        if (at[1].kind != TOKEN_DOT && at[1].kind != TOKEN_COLON)
            break;
    }
    return NULL;
}

/* The word of the parts from `first` up to `end`, or NONE if there are none. */
static uint32_t join_parts(struct parser *parser, const struct token *first,
                           const struct token *end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct token *at = first; at < end; at += 2) {
        g_string_append(text, at > first ? "::" : "");
        append_slice(text, token_text(parser->analysis, at));
    }
    return text->len ? word_table_intern_copy(&parser->analysis->words, slice_of_string(text))
                     : NONE;
}

static void record_name(struct parser *parser, const struct token *first, const struct token *last,
                        enum role role, uint32_t qualifier)
{
    struct occurrence *name = parser_fact(parser, first);
    if (!name)
        return;
    for (const struct token *at = first + 2; at <= last; at += 2)
        mark_keyword(parser, at);
    parser->analysis->words.words.items[name->word].flags |= first < last ? WORD_IN_TEXT : 0;
    declare(parser, first, role, KIND_MODULE);
    name->word = parser_word(parser, last);
    name->qualifier = qualifier;
    name->length = last->offset + last->length - first->offset;
}

/* `module;`, `module :private;` and `import <vector>;`, from past the keyword. */
static const struct token *pass_nameless(struct parser *parser, const struct token *first,
                                         const struct token *end, bool is_import)
{
    bool is_nameless =
        is_import ? first->kind == TOKEN_LESS || first->kind == TOKEN_STRING
                  : first->kind == TOKEN_SEMICOLON ||
                        (first->kind == TOKEN_COLON &&
                         slice_equal(token_text(parser->analysis, first + 1), slice_of("private")));
    if (!is_nameless)
        return NULL;
    const struct token *at = first;
    for (; at < end && at->kind != TOKEN_SEMICOLON; at = token_after(at))
        if (at->kind == TOKEN_NAME)
            mark_keyword(parser, at);
    mark_keyword(parser, first - 1);
    return at;
}

const struct token *parse_module(struct parser *parser, const struct token *first,
                                 const struct token *end)
{
    bool is_exported = first->kind == TOKEN_SPECIFIER;
    const struct token *keyword = first + is_exported;
    bool is_import = token_is_name(parser->analysis, keyword, "import");
    if (keyword >= end || (!is_import && !token_is_name(parser->analysis, keyword, "module")))
        return NULL;
    bool is_own_partition = is_import && keyword[1].kind == TOKEN_COLON;
    const struct token *name = keyword + 1 + is_own_partition;
    const struct token *last = last_part(name);
    if (!last || last >= end)
        return pass_nameless(parser, keyword + 1, end, is_import);

    const struct token *partition = name + 2;
    while (partition <= last && partition[-1].kind != TOKEN_COLON)
        partition += 2;
    uint32_t qualifier = join_parts(parser, name, last);
    if (is_own_partition && parser->module_word != NONE) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_slice(text, word_table_text(&parser->analysis->words, parser->module_word));
        if (qualifier != NONE)
            append_slice(g_string_append(text, "::"),
                         word_table_text(&parser->analysis->words, qualifier));
        qualifier = word_table_intern_copy(&parser->analysis->words, slice_of_string(text));
    }
    if (!is_import && !(name->flags & TOKEN_SETTLED))
        parser->module_word = join_parts(parser, name, partition);
    /* `module a;` implements what another file exports, but a partition is always its own. */
    bool defines = !is_import && (is_exported || partition <= last);
    mark_keyword(parser, keyword);
    record_name(parser, name, last, defines ? ROLE_DEF : ROLE_REF, qualifier);
    return last[1].kind == TOKEN_SEMICOLON ? last + 1 : token_after(last + 1);
}
