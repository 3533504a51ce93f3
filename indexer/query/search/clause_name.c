/* Finds the name in a piece of code that was pasted where a name is asked for:
 *
 *     static void *kmalloc(size_t size);      struct page *      dev->flags[0]
 *                  ^^^^^^^                           ^^^^             ^^^^^ */
#include "facts/name.h"
#include "query/search/clause.h"

static bool is_among(struct slice word, const char *list)
{
    for (struct slice each; (each = language_next_word(&list)).length;)
        if (slice_equal(each, word))
            return true;
    return false;
}

bool is_declaring_keyword(struct slice word, enum search_field field)
{
    return is_among(word, "struct class union enum typedef namespace #define static inline extern "
                          "virtual const unsigned signed void bool char short int long float "
                          "double") ||
           (field == SEARCH_DEFS && is_among(word, "def fn func function interface trait"));
}

static bool starts_name(const char *at)
{
    return is_name_byte(*at) && !field_prefix(at).length &&
           !is_among((struct slice){at, strcspn(at, " \t(")}, "AND OR NOT");
}

static const char *skip_keywords(const char *at, enum search_field field)
{
    for (;;) {
        struct slice word = {at, strcspn(at, " \t")};
        const char *next = at + word.length + strspn(at + word.length, " \t*&");
        if (!is_declaring_keyword(word, field) || !starts_name(next))
            return at;
        at = next;
    }
}

/* Past the bracket that closes the one at `at`, or else at the end of the text. */
static const char *skip_brackets(const char *at)
{
    int depth = 0;
    do {
        depth += (strchr("([<", *at) != NULL) - (strchr(")]>", *at) && at[-1] != '-');
    } while (*++at && depth > 0);
    return at;
}

static const char *skip_qualified_name(const char *at)
{
    while (is_name_byte(*at) || *at == ':' || *at == '<' || (*at == '.' && is_name_byte(at[1])) ||
           (*at == '~' && at[-1] == ':'))
        at = *at == '<' ? skip_brackets(at) : at + 1;
    return at;
}

/* In `Status Open(int mode)`, the first name is a type, and no second term. */
static const char *skip_return_type(const char *at)
{
    const char *end = is_name_byte(*at) ? skip_qualified_name(at) : at;
    const char *next = end + strspn(end, " \t*&");
    if (end == at || !memchr(end, ' ', (size_t)(next - end)) || !starts_name(next))
        return at;
    const char *list = skip_qualified_name(next);
    return list[0] == '(' && list[1] != ')' ? next : at;
}

struct pasted_name pasted_name_read(const char *text, enum search_field field)
{
    const char *start = skip_return_type(skip_keywords(text, field));
    bool has_keyword = start > text;
    start += *start == '&' || *start == '.' ? 1 : g_str_has_prefix(start, "->") ? 2 : 0;
    if (!is_name_byte(*start))
        return (struct pasted_name){.end = text};
    const char *end = skip_qualified_name(start);
    while (g_str_has_prefix(end, "->") && is_name_byte(end[2]))
        end = skip_qualified_name(start = end + 2);

    const char *at = end;
    while (*at == '(' || *at == '[')
        at = skip_brackets(at);
    if (g_str_has_prefix(at, "+0x")) /* as in a stack trace */
        at += strspn(at, "+/x0123456789abcdef");
    size_t signs = strspn(at, " *&{;");
    at += has_keyword && !at[signs] ? signs : strspn(at, ";,");
    if (*at && *at != ')' && !g_ascii_isspace(*at)) /* a wildcard or a distance follows */
        return (struct pasted_name){.end = has_keyword ? start : text};
    bool is_tag = has_keyword &&
                  is_among((struct slice){text, strcspn(text, " \t")}, "struct class union enum");
    return (struct pasted_name){{start, (size_t)(end - start)}, at, is_tag && *end != '('};
}
