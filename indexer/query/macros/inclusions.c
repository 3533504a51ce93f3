#include "query/macros/inclusions.h"

#include "base/name.h"
#include "base/path.h"
#include "query/files.h"
#include "query/macros/macro_text.h"

GArray *query_possible_includers(struct query *query, const char *path, GError **error)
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
    GArray *files =
        *word ? query_files_with_word(query, word, WORD_IN_STRING, error) : file_list_new();
    if (files)
        file_list_sort(files);
    return files;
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
