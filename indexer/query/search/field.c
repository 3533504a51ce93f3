/* The names of a query's fields. */
#include "query/search/clause.h"
#include "util/edit_distance.h"

static const char *const field_names[SEARCH_PREFIX_COUNT] = {
    [SEARCH_FULL] = "full",       [SEARCH_DEFS] = "defs", [SEARCH_REFS] = "refs",
    [SEARCH_PATH] = "path",       [SEARCH_TEXT] = "text", [SEARCH_REGEX] = "regex",
    [SEARCH_HIST] = "hist",       [SEARCH_TYPE] = "type", [SEARCH_EXT] = "ext",
    [SEARCH_PROJECT] = "project", [SEARCH_KIND] = "kind", [SEARCH_SCOPE] = "scope",
    [SEARCH_ACCESS] = "access",   [SEARCH_IN] = "in",     [SEARCH_CASE] = "case",
};

/* What other search engines call them. */
static const char *const other_names[SEARCH_PREFIX_COUNT] = {
    [SEARCH_FULL] = "content",        [SEARCH_DEFS] = "def definition",
    [SEARCH_REFS] = "ref sym symbol", [SEARCH_PATH] = "file filename dir folder",
    [SEARCH_TEXT] = "literal",        [SEARCH_REGEX] = "regexp",
    [SEARCH_HIST] = "history",        [SEARCH_TYPE] = "lang language",
    [SEARCH_EXT] = "extension",       [SEARCH_PROJECT] = "projects repo",
};

const char *search_field_name(enum search_field field)
{
    return field_names[field];
}

struct slice field_prefix(const char *text)
{
    struct slice word = {text, 0};
    while (g_ascii_isalpha(text[word.length]))
        word.length++;
    const char *end = text + word.length;
    if (*end != ':' || end[1] == ':' ||
        (slice_equal(word, slice_of("file")) && g_str_has_prefix(end, "://")))
        word.length = 0;
    return word;
}

enum search_field field_named(struct slice word, unsigned edits)
{
    for (enum search_field field = 0; word.length && field < SEARCH_PREFIX_COUNT; field++) {
        const char *others = other_names[field] ? other_names[field] : "";
        for (struct slice name = slice_of(field_names[field]); name.length;
             name = language_next_word(&others))
            if (edit_distance(word, name, edits, true) <= edits)
                return field;
    }
    return SEARCH_PREFIX_COUNT;
}

enum search_field field_read(const char **at, enum search_field field)
{
    struct slice word = field_prefix(*at);
    enum search_field named = field_named(word, 0);
    if (named == SEARCH_PREFIX_COUNT)
        return field;
    /* In "cannot open file: x", it is prose. */
    const char *value = *at + word.length + 1;
    bool is_own_name = named != SEARCH_PROJECT && slice_equal(word, slice_of(field_names[named]));
    if (!is_own_name && (!*value || g_ascii_isspace(*value)))
        return field;
    *at = value + strspn(value, " ");
    return named;
}

bool search_has_prefix(const char *text, enum search_field field)
{
    return field_takes_prefixes(field) &&
           field_read(&text, SEARCH_PREFIX_COUNT) != SEARCH_PREFIX_COUNT;
}
