#include "query/includers.h"

#include "query/text/grep.h"

GArray *includers_files(struct query *query, const char *expression, bool ignores_case,
                        GError **error)
{
    size_t place;
    struct grep *grep = grep_new(expression, ignores_case ? GREP_IGNORE_CASE : 0, &place, error);
    GArray *files = grep ? grep_files(grep, query, NULL, error) : NULL;
    grep_free(grep);
    return files;
}

bool includers_hits(const struct regex *regex, struct source *source, GArray *hits, GError **error)
{
    size_t count;
    const struct span *spans = source_spans(source, &count);
    struct regex_matcher *matcher = regex_matcher_new(0);
    g_array_set_size(hits, 0);
    for (size_t i = 0; i < count; i++) {
        if (spans[i].kind != SPAN_INCLUDE || spans[i].end - spans[i].start < sizeof "<>")
            continue;
        struct hit hit = {.offset = spans[i].start + 1,
                          .length = spans[i].end - spans[i].start - 2,
                          .binding = NONE,
                          .is_text = true};
        struct line line = source_line_at(source, hit.offset);
        size_t column = MIN(hit.offset - line.offset, line.text.length);
        hit.name =
            (struct slice){line.text.data + column, MIN(hit.length, line.text.length - column)};
        if (regex_matches(regex, matcher, hit.name))
            g_array_append_val(hits, hit);
    }
    bool gave_up = regex_gave_up(matcher);
    regex_matcher_free(matcher);
    return !gave_up || fail(error, ERROR_INVALID, "the pattern takes too many steps");
}
