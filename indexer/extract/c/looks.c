#include "extract/c/looks.h"

enum { WRAPPED_TOKENS_MAX = 12, NAME_BYTES_READ = 47 };

/* Projects name their macros after the compilers' attributes that they stand for. */
static bool is_named_after_attribute(struct slice name)
{
    static const char attributes[][12] = {"unused",    "packed",   "aligned",  "deprecated",
                                          "noreturn",  "restrict", "inline",   "nodiscard",
                                          "cdecl",     "stdcall",  "fastcall", "noexcept",
                                          "constexpr", "attrib",   "nonnull"};
    const size_t length = MIN(name.length, NAME_BYTES_READ);
    char lower[NAME_BYTES_READ + 1] = {0};
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)fold_byte(name.data[i]);
    /* One pass, since this is asked of most names: four bytes rule nearly every place out. */
    for (size_t at = 0; at + strlen("cdecl") <= length; at++) {
        bool may_start = false;
#pragma GCC unroll 16
        for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
            may_start |= memcmp(lower + at, attributes[i], 4) == 0;
        for (size_t i = 0; may_start && i < G_N_ELEMENTS(attributes); i++)
            if (g_str_has_prefix(lower + at, attributes[i]))
                return true;
    }
    return false;
}

/* size_t, u32, __be16 */
static bool is_spelt_like_type(struct slice name)
{
    const char *end = name.data + name.length;
    if (name.length > 2 && end[-2] == '_' && end[-1] == 't')
        return true;
    const char *digits = end;
    while (digits > name.data && g_ascii_isdigit(digits[-1]))
        digits--;
    struct slice width = {digits, (size_t)(end - digits)};
    bool is_width = slice_equal(width, slice_of("8")) || slice_equal(width, slice_of("16")) ||
                    slice_equal(width, slice_of("32")) || slice_equal(width, slice_of("64"));
    size_t underscores = name.length > 2 && name.data[0] == '_' && name.data[1] == '_' ? 2 : 0;
    size_t letters = (size_t)(digits - name.data) - MIN(underscores, (size_t)(digits - name.data));
    return (is_width && letters >= 1 && letters <= 2 && g_ascii_islower(digits[-1])) ||
           slice_equal(name, slice_of("bool"));
}

static enum element classify(struct slice name)
{
    if (is_spelt_like_type(name))
        return ELEMENT_TYPE_LIKE;
    size_t capitals = 0;
    size_t lower_end = 0;
    for (size_t at = 0; at < name.length; at++) {
        capitals += g_ascii_isupper(name.data[at]);
        lower_end = g_ascii_islower(name.data[at]) ? at + 1 : lower_end;
    }
    /* API, and with a project's prefix: Py_INCREF, wxEXPORT */
    bool is_upper = lower_end == 0 ? capitals >= 2 : lower_end == 2 && capitals >= 6;
    /* __init, and _In_ */
    bool is_reserved = name.length > 2 && name.data[0] == '_' &&
                       (name.data[1] == '_' || name.data[name.length - 1] == '_');
    bool has_parts = memchr(name.data, '_', name.length);
    if ((is_upper || is_reserved || has_parts) && is_named_after_attribute(name))
        return is_upper || is_reserved ? ELEMENT_MACRO : ELEMENT_HINTED;
    if (is_upper)
        return has_parts ? ELEMENT_UPPER_LONG : ELEMENT_UPPER;
    return is_reserved ? ELEMENT_RESERVED : ELEMENT_PLAIN;
}

enum element spelling_of(const struct parser *parser, const struct token *name)
{
    if (name->flags & (TOKEN_TYPELESS_NAME | TOKEN_OPERATOR_NAME))
        return name->flags & TOKEN_TYPELESS_NAME ? ELEMENT_TYPELESS : ELEMENT_OPERATOR;
    uint32_t number = parser_word(parser, name);
    if (number == parser->class_word)
        return ELEMENT_OWN;
    struct word *word = &parser->analysis->words.words.items[number];
    if (!word->spelling)
        word->spelling = classify((struct slice){word->text, word->length});
    /* A macro and a function often share a name, in different arms of an #if. */
    if ((word->known & KNOWN_SPECIFIER) && name[1].kind != TOKEN_OPEN_PAREN &&
        word->spelling != ELEMENT_TYPE_LIKE)
        return ELEMENT_MACRO;
    return word->spelling;
}

struct full_name full_name_at(const struct parser *parser, const struct token *first, bool is_type)
{
    struct full_name name = {.after = first};
    for (const struct token *at = first + (first->kind == TOKEN_SCOPE); at->kind == TOKEN_NAME;) {
        name.owner = name.last;
        name.last = at++;
        if (at->kind == TOKEN_LESS && parser->is_cxx && !parser_is_variable(parser, name.last)) {
            const struct token *after = is_type ? angles_in_type(parser->analysis, at)
                                                : angles_in_expression(parser->analysis, at);
            at = after ? after : at;
        }
        name.after = at;
        /* `API ::std::string` is two names. */
        if (at->kind != TOKEN_SCOPE || (!token_touches_next(at - 1) && token_touches_next(at) &&
                                        !token_starts_line(at) && at[-1].kind == TOKEN_NAME))
            break;
        at += at[1].kind == TOKEN_TEMPLATE ? 2 : 1;
        name.is_member_pointer = at->kind == TOKEN_STAR;
        name.after = at + name.is_member_pointer;
    }
    if (!name.last)
        name.after = first + 1;
    return name;
}

const struct token *item_end(const struct parser *parser, const struct token *first,
                             const struct token *end, bool is_type)
{
    const struct token *at = first;
    while (at < end && at->kind != TOKEN_COMMA && at->kind != TOKEN_SEMICOLON) {
        const struct token *after = NULL;
        is_type &= at->kind != TOKEN_ASSIGN;
        if (at->kind == TOKEN_LESS && parser->is_cxx &&
            (at[-1].kind == TOKEN_NAME ? !parser_is_variable(parser, at - 1)
                                       : token_is_keyword(at[-1].kind)))
            after = is_type || at[-1].kind != TOKEN_NAME
                        ? angles_in_type(parser->analysis, at)
                        : angles_in_expression(parser->analysis, at);
        at = after ? after : token_after(at);
    }
    return MIN(at, end);
}

static bool ends_parameter(const struct token *token)
{
    return token->kind == TOKEN_COMMA || token->kind == TOKEN_CLOSE_PAREN ||
           token->kind == TOKEN_ASSIGN || token->kind == TOKEN_ELLIPSIS;
}

/* What follows `T *` or `T &`. */
static enum element item_after_pointer(const struct parser *parser, const struct token *at)
{
    while (token_is_pointer(at->kind))
        at++;
    if (ends_parameter(at) || at->kind == TOKEN_QUALIFIER || at->kind == TOKEN_OPEN_BRACKET ||
        at->kind == TOKEN_ATTRIBUTE)
        return ELEMENT_PARAMETERS;
    if (at->kind == TOKEN_OPEN_PAREN)
        return wraps_pointer(parser, at) ? ELEMENT_PARAMETERS : ELEMENT_ARGUMENTS;
    if (at->kind != TOKEN_NAME)
        return ELEMENT_ARGUMENTS;
    if (at[1].kind == TOKEN_NAME || at[1].kind == TOKEN_ASSIGN || at[1].kind == TOKEN_ATTRIBUTE)
        return ELEMENT_PARAMETERS;
    if (at[1].kind == TOKEN_OPEN_PAREN && element_looks_like_macro(spelling_of(parser, at)))
        return ELEMENT_LIKELY_PARAMETERS;
    bool ends =
        ends_parameter(at + 1) || at[1].kind == TOKEN_OPEN_BRACKET || at[1].kind == TOKEN_STAR;
    return ends ? ELEMENT_LIKELY_PARAMETERS : ELEMENT_ARGUMENTS;
}

/* An item that starts with a keyword: `int(x)` and `const char *p` do alike. */
static enum element item_after_keyword(const struct parser *parser, const struct token *first)
{
    const struct token *at = first + 1;
    if (first->kind == TOKEN_TYPENAME)
        at = full_name_at(parser, at, true).after;
    else if (first->kind != TOKEN_TYPE)
        return ELEMENT_PARAMETERS;
    if (at->kind == TOKEN_OPEN_BRACE)
        return ELEMENT_ARGUMENTS;
    return at->kind == TOKEN_OPEN_PAREN && parser->is_cxx && at[1].kind != TOKEN_STAR &&
                   token_after(at)->kind != TOKEN_OPEN_PAREN &&
                   !token_starts_declaration(at[1].kind)
               ? ELEMENT_ARGUMENTS
               : ELEMENT_PARAMETERS;
}

/* In C++, where `T x(y);` may make an object. A constant is often spelt kName. */
static bool is_known_value(const struct parser *parser, const struct token *name)
{
    const struct word *word = &parser->analysis->words.words.items[parser_word(parser, name)];
    return parser->is_cxx && parser->context == CONTEXT_FILE &&
           ((word->known & (KNOWN_VALUE | KNOWN_VARIABLE)) ||
            (word->length > 2 && word->text[0] == 'k' && g_ascii_isupper(word->text[1])));
}

enum element item_of(const struct parser *parser, const struct token *first)
{
    if (token_starts_declaration(first->kind))
        return item_after_keyword(parser, first);
    if (first->kind == TOKEN_ELLIPSIS || first->kind == TOKEN_ATTRIBUTE || is_attribute_list(first))
        return ELEMENT_PARAMETERS;
    if (first->kind == TOKEN_VALUE &&
        (first[1].kind == TOKEN_NAME || token_starts_declaration(first[1].kind)))
        return ELEMENT_PARAMETERS; /* this Self &self */
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_SCOPE)
        return ELEMENT_ARGUMENTS;
    struct full_name name = full_name_at(parser, first, false);
    const struct token *at = name.after;
    if (name.is_member_pointer || at->kind == TOKEN_NAME || token_starts_declaration(at->kind))
        return ELEMENT_PARAMETERS;
    if (parser->context != CONTEXT_FILE && parser->context != CONTEXT_CLASS &&
        parser_is_variable(parser, first))
        return ELEMENT_ARGUMENTS;
    if (token_is_pointer(at->kind))
        return item_after_pointer(parser, at);
    switch (at->kind) {
    case TOKEN_COMMA:
    case TOKEN_CLOSE_PAREN:
        return name.last && is_known_value(parser, name.last) ? ELEMENT_ARGUMENTS : ELEMENT_NAMES;
    case TOKEN_ELLIPSIS:
        return at[1].kind == TOKEN_NAME ? ELEMENT_PARAMETERS : ELEMENT_NAMES;
    case TOKEN_ASSIGN:
    case TOKEN_LESS:
        return ELEMENT_LIKELY_PARAMETERS;
    case TOKEN_OPEN_BRACKET:
        return at->link == 1 ? ELEMENT_PARAMETERS : ELEMENT_ARGUMENTS;
    case TOKEN_OPEN_PAREN:
        /* A call; or a macro that is a type, or that wraps a whole parameter. */
        if (wraps_pointer(parser, at) || token_after(at)->kind == TOKEN_NAME ||
            token_starts_declaration(token_after(at)->kind))
            return ELEMENT_PARAMETERS;
        if (!name.last || name.owner || !element_looks_like_macro(spelling_of(parser, name.last)))
            return ELEMENT_ARGUMENTS;
        return token_is_pointer(token_after(at)->kind) ? item_after_pointer(parser, token_after(at))
                                                       : ELEMENT_NAMES;
    default:
        return ELEMENT_ARGUMENTS;
    }
}

enum element group_of(const struct parser *parser, const struct token *open)
{
    const struct token *close = group_close(open);
    enum element group = open->flags & TOKEN_HOLDS_STATEMENT ? ELEMENT_ARGUMENTS : ELEMENT_EMPTY;
    for (const struct token *at = open + 1; at < close && group != ELEMENT_ARGUMENTS;
         at = item_end(parser, at, close, group >= ELEMENT_LIKELY_PARAMETERS) + 1) {
        enum element item = item_of(parser, at);
        group = MAX(group, item);
    }
    return group;
}

const struct token *hidden_prototype(const struct parser *parser, const struct token *name)
{
    if (name->kind != TOKEN_NAME || name[1].kind != TOKEN_OPEN_PAREN ||
        name[2].kind != TOKEN_OPEN_PAREN || name[2].link + 2 != name[1].link)
        return NULL;
    enum element group = group_of(parser, name + 2);
    if (group == ELEMENT_PARAMETERS)
        return name + 2;
    struct slice text = token_text(parser->analysis, name);
    enum element spelling = spelling_of(parser, name);
    bool is_macro = element_is_upper(spelling) || spelling == ELEMENT_RESERVED || text.length == 1;
    return is_macro && group != ELEMENT_ARGUMENTS ? name + 2 : NULL;
}

bool wraps_prototype(const struct parser *parser, const struct token *name)
{
    if (name[1].kind != TOKEN_OPEN_PAREN || (name[1].flags & TOKEN_HOLDS_STATEMENT))
        return false;
    const struct token *close = group_close(name + 1), *last = close - 1;
    while (last->kind == TOKEN_QUALIFIER || last->kind == TOKEN_NOEXCEPT ||
           last->kind == TOKEN_AMPERSAND)
        last--;
    if (last->kind != TOKEN_CLOSE_PAREN || group_open(last) < name + 4)
        return false;
    const struct token *function = group_open(last) - 1;
    return function->kind == TOKEN_NAME && !element_is_upper(spelling_of(parser, function)) &&
           element_looks_like_macro(spelling_of(parser, name)) &&
           item_of(parser, name + 2) != ELEMENT_NAMES &&
           (name[2].kind == TOKEN_NAME || token_starts_declaration(name[2].kind)) &&
           (function[-1].kind == TOKEN_NAME || function[-1].kind == TOKEN_TYPE ||
            token_is_pointer(function[-1].kind) || function[-1].kind == TOKEN_GREATER) &&
           group_of(parser, function + 1) != ELEMENT_ARGUMENTS &&
           item_end(parser, name + 2, close, true) == close;
}

bool wraps_pointer(const struct parser *parser, const struct token *open)
{
    const struct token *after = token_after(open);
    if (after->kind != TOKEN_OPEN_PAREN && after->kind != TOKEN_OPEN_BRACKET &&
        !(after->kind == TOKEN_NAME && after[1].kind == TOKEN_OPEN_PAREN &&
          after[2].kind == TOKEN_OPEN_PAREN && open[1].kind == TOKEN_STAR))
        return false;
    bool has_pointer = false;
    const struct token *at = open + 1;
    for (unsigned steps = 0; at < after - 1; steps++) {
        if (steps == WRAPPED_TOKENS_MAX)
            return false;
        if (at->kind == TOKEN_NAME || at->kind == TOKEN_SCOPE) {
            if (parser_is_variable(parser, at) && after->kind == TOKEN_OPEN_BRACKET &&
                token_touches_next(open - 1))
                return false;
            struct full_name name = full_name_at(parser, at, true);
            has_pointer |= name.is_member_pointer;
            at = name.after;
        } else if (token_is_pointer(at->kind)) {
            /* In f(&x)[0] and f(a * b)[0] it is an operator. */
            if (after->kind == TOKEN_OPEN_BRACKET && !has_pointer &&
                (at != open + 1 || (at->kind != TOKEN_STAR && !parser->is_cxx)))
                return false;
            has_pointer = true;
            at++;
        } else if (token_opens(at->kind) || at->kind == TOKEN_QUALIFIER ||
                   at->kind == TOKEN_ATTRIBUTE) {
            at = token_after(at);
        } else {
            return false;
        }
    }
    return has_pointer;
}
