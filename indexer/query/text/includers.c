#include "query/text/includers.h"

#include "preproc/include_graph.h"
#include "query/text/grep.h"

file_vector *includers_files(struct snapshot *snapshot, const char *expression, bool ignores_case,
                             GError **error)
{
    size_t place;
    g_autoptr(Grep) grep = grep_new(expression, ignores_case ? GREP_IGNORE_CASE : 0, &place, error);
    return grep ? grep_files(grep, snapshot, NULL, error) : NULL;
}

bool includers_hits(const struct regex *regex, struct source *source, hit_vector *hits,
                    GError **error)
{
    g_autoptr(RegexMatcher) matcher = regex_matcher_new(0);
    hits->count = 0;
    VECTOR_FOREACH (const struct include, include, source_includes(source)) {
        struct hit hit = {.name = slice_of(include->name),
                          .offset = include->start + 1,
                          .length = include->end - include->start - 2,
                          .binding = NONE,
                          .is_text = true};
        if (regex_matches(regex, matcher, hit.name))
            *vector_push(hits) = hit;
    }
    return !regex_gave_up(matcher) ||
           fail(error, ERROR_INVALID, "the pattern takes too many steps");
}
