#include "query/macros/inclusions.h"

#include "base/name.h"
#include "base/path.h"
#include "query/files.h"
#include "query/macros/conditions.h"
#include "query/macros/macro_text.h"
#include "query/source_parts.h"

/* A header that a target selects has few includers, and any other is not worth the reading. */
enum { SELECTED_MENTIONS_MAX = 16 };

static GArray *mentions_of(struct query *query, const char *path, size_t limit, GError **error)
{
    struct slice longest = {path, 0};
    for (const char *at = path_name(path); *at;) {
        struct slice word = {at, 0};
        while (is_name_byte(at[word.length]) && at[word.length] != '$')
            word.length++;
        if (word.length > longest.length && !g_ascii_isdigit(*at))
            longest = word;
        at += MAX(word.length, 1);
    }
    g_autofree char *word = g_strndup(longest.data, longest.length);
    GArray *files = *word ? query_files_with_rare_word(query, word, WORD_IN_STRING, limit, error)
                          : file_list_new();
    if (files)
        file_list_sort(files);
    return files;
}

GArray *query_possible_includers(struct query *query, const char *path, GError **error)
{
    return mentions_of(query, path, SIZE_MAX, error);
}

static bool may_name(struct source *source, const struct span *span, const char *path)
{
    struct line line = source_line_at(source, span->start);
    uint32_t column = span->start - line.offset;
    if (span->end - span->start < 3 || column + (span->end - span->start) > line.text.length)
        return false;
    g_autofree char *written = g_strndup(line.text.data + column + 1, span->end - span->start - 2);
    const char *tail = g_strrstr(written, "./") ? g_strrstr(written, "./") + 2 : written;
    size_t start = strlen(path) - MIN(strlen(path), strlen(tail));
    return strcmp(path + start, tail) == 0 && (start == 0 || path[start - 1] == '/');
}

uint32_t source_next_inclusion(struct source *source, const char *path, uint32_t from)
{
    size_t count;
    const struct span *spans = source_spans(source, &count);
    for (size_t i = spans_ending_by(spans, count, from); i < count; i++)
        if (spans[i].kind == SPAN_INCLUDE && spans[i].start >= from &&
            may_name(source, &spans[i], path))
            return spans[i].start;
    return NONE;
}

/* Adds the distinct conditions under which `includer` includes `path`. False if one is empty. */
static bool add_conditions(struct source *includer, const char *path, GPtrArray *conditions)
{
    for (uint32_t at = 0; (at = source_next_inclusion(includer, path, at)) != NONE; at++) {
        g_autofree char *condition = source_condition_text(includer, at);
        if (!*condition || conditions->len == SELECTED_MENTIONS_MAX)
            return false;
        if (!g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, NULL))
            g_ptr_array_add(conditions, g_steal_pointer(&condition));
    }
    return true;
}

static char *inclusion_condition(struct query *query, const char *path, GError **error)
{
    g_autoptr(GArray) mentions = mentions_of(query, path, SELECTED_MENTIONS_MAX, error);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    struct source *includer = source_new();
    bool is_conditional = mentions != NULL;
    for (guint i = 0; is_conditional && i < mentions->len; i++) {
        const struct indexed_file *mention = &g_array_index(mentions, struct indexed_file, i);
        if (language_has_preprocessor(mention->language) && strcmp(mention->path, path) != 0)
            is_conditional = source_load(includer, query, mention, error) &&
                             add_conditions(includer, path, conditions);
    }
    source_free(includer);
    return is_conditional ? g_strjoinv(" || ", (char **)conditions->pdata) : g_strdup("");
}

const char *source_included_if(struct source *source, const struct hit *hit)
{
    const char *suffix = strrchr(path_name(source->path->str), '.');
    if (hit->role != ROLE_DEF || hit->binding != NONE || hit->kind == KIND_MEMBER ||
        !source->query || !language_has_preprocessor(source_language(source)) ||
        (suffix && g_ascii_tolower(suffix[1]) == 'c'))
        return "";
    if (!source->included_if)
        source->included_if = inclusion_condition(source->query, source->path->str,
                                                  source->late_error ? NULL : &source->late_error);
    return source->included_if;
}
