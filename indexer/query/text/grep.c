#include "query/text/grep.h"

#include "query/text/prefilter.h"
#include "query/text/regex.h"
#include "snapshot/files.h"
#include "snapshot/overlay.h"
#include "store/records/frame_filter.h"
#include "util/lines.h"

enum { MAX_HITS_A_LINE = 64 };

struct grep {
    struct regex *regex;
    struct prefilter *prefilter;
    struct regex *literal; /* finds the lines that are worth a try; NULL if all are */
    bool is_across_lines;
};

static struct regex *compile(const char *expression, unsigned flags, size_t *place, GError **error)
{
    unsigned regex_flags = flags & GREP_IGNORE_CASE ? REGEX_IGNORE_CASE : 0;
    /* Alone first, so that a fault has its true place, and `a)(b` is one. */
    struct regex *alone = regex_new(expression, regex_flags, place, error);
    if (!alone || !(flags & GREP_WORD))
        return alone;
    regex_free(alone);
    g_autofree char *word = g_strdup_printf("(?<!\\w)(?:%s\\E)(?!\\w)", expression);
    return regex_new(word, regex_flags, NULL, error);
}

struct grep *grep_new(const char *pattern, unsigned flags, size_t *place, GError **error)
{
    *place = 0;
    if (!(flags & GREP_ACROSS_LINES) && strlen(pattern) > GREP_PATTERN_MAX) {
        g_set_error(error, SEXTANT_ERROR, ERROR_INVALID, "the pattern is longer than %d bytes",
                    GREP_PATTERN_MAX);
        return NULL;
    }
    g_autoptr(GString) expression = g_string_new(flags & GREP_LITERAL ? "" : pattern);
    if (flags & GREP_LITERAL)
        regex_append_literal(expression, slice_of(pattern));
    struct regex *regex =
        compile(expression->str, flags, flags & GREP_LITERAL ? NULL : place, error);
    if (!regex)
        return NULL;

    struct grep *grep = g_new(struct grep, 1);
    *grep = (struct grep){.regex = regex,
                          .prefilter =
                              prefilter_of_expression(expression->str, flags & GREP_IGNORE_CASE),
                          .is_across_lines = flags & GREP_ACROSS_LINES};
    g_autofree char *literal =
        grep->is_across_lines ? NULL : prefilter_line_pattern(grep->prefilter);
    if (literal)
        grep->literal = regex_new(literal, REGEX_BYTES | REGEX_IGNORE_CASE, NULL, NULL);
    return grep;
}

void grep_free(struct grep *grep)
{
    if (!grep)
        return;
    regex_free(grep->regex);
    regex_free(grep->literal);
    prefilter_free(grep->prefilter);
    g_free(grep);
}

bool grep_contents(const struct grep *grep, struct snapshot *snapshot, id_vector **contents,
                   GError **error)
{
    return prefilter_find_contents(grep->prefilter, snapshot, contents, error);
}

file_vector *grep_files(const struct grep *grep, struct snapshot *snapshot,
                        const char *const *paths, GError **error)
{
    g_autoptr(id_vector) contents = NULL;
    if (!grep_contents(grep, snapshot, &contents, error))
        return NULL;
    g_autoptr(file_vector) files =
        contents ? file_vector_new() : snapshot_files(snapshot, "", error);
    if (!files)
        return NULL;
    for (size_t i = 0; contents && i < contents->count; i++)
        if (!store_files_with(snapshot_store(snapshot), contents->items[i], 0, files, error))
            return NULL;
    if (contents)
        files_add_overlay(snapshot, files);
    files_keep_admitted(snapshot, files);
    files_keep_paths(files, paths);
    if (contents)
        files_sort(files);
    return g_steal_pointer(&files);
}

/* One pass over one file. */
struct pass {
    const struct grep *grep;
    struct source *source;
    const struct grep_options *options;
    struct regex_matcher *matcher, *literal_matcher;
    hit_vector *hits;
    struct hit_range *range;
    guint hits_left, lines_left;
};

static bool add_hit(struct pass *pass, const char *text, size_t start, size_t length)
{
    struct hit hit = {.name = {text + start, length},
                      .qualifier = slice_of(""),
                      .offset = (uint32_t)start,
                      .length = (uint32_t)length,
                      .binding = NONE,
                      .is_text = true};
    const struct grep_options *options = pass->options;
    if (options->accepts && !options->accepts(pass->source, &hit, options->data))
        return false;
    if (hit_range_holds(pass->range, hit.offset)) {
        *vector_push(pass->hits) = hit;
        pass->hits_left -= pass->hits_left > 0;
    }
    return true;
}

/* Whether the range ends before `offset`, as it does once there are enough hits. */
static bool stops_at(struct pass *pass, size_t offset)
{
    if (pass->hits_left == 0)
        pass->range->end = MIN(pass->range->end, (uint32_t)offset);
    return offset >= pass->range->end;
}

static void match_line(struct pass *pass, const char *text, size_t start, size_t end)
{
    struct slice line = {text + start, end - start};
    guint limit = pass->options->is_one_a_line ? 1 : MAX_HITS_A_LINE;
    guint count = 0;
    for (struct regex_match match = {0};
         count < limit && regex_find(pass->grep->regex, pass->matcher, line, match.end, &match);) {
        if (match.end <= match.start) {
            count += count == 0 && add_hit(pass, text, start, 0);
            break;
        }
        count += add_hit(pass, text, start + match.start, match.end - match.start);
    }
    pass->lines_left -= count > 0;
}

static bool goes_on(const struct pass *pass)
{
    return pass->lines_left && !regex_gave_up(pass->matcher);
}

/* `text` ends with a line, and another starts at `at`. */
static void match_lines(struct pass *pass, struct slice text, size_t at)
{
    while (at < text.length && goes_on(pass)) {
        struct regex_match literal = {at, at};
        if (pass->grep->literal &&
            !regex_find(pass->grep->literal, pass->literal_matcher, text, at, &literal))
            return;
        size_t start = literal.start;
        while (start > at && text.data[start - 1] != '\n' && text.data[start - 1] != '\r')
            start--;
        size_t end = line_end_from(text, literal.start);
        if (stops_at(pass, start))
            return;
        if (end >= pass->range->start)
            match_line(pass, text.data, start, end);
        bool is_crlf = end + 1 < text.length && memcmp(text.data + end, "\r\n", 2) == 0;
        at = end + 1 + is_crlf;
    }
}

static bool may_meet(const struct prefilter *prefilter, const struct text_frame *frame)
{
    if (!prefilter || prefilter->type == PREFILTER_STRING)
        return !prefilter || frame_filter_admit(frame->frame_filter, slice_of(prefilter->string));
    for (guint i = 0; i < prefilter->parts->len; i++)
        if (may_meet(prefilter->parts->pdata[i], frame) == (prefilter->type == PREFILTER_ANY))
            return prefilter->type == PREFILTER_ANY;
    return prefilter->type == PREFILTER_ALL;
}

/* A frame at a time, so that a few lines cost one. */
static void match_frames(struct pass *pass)
{
    struct text_record *record = source_text_record(pass->source);
    for (size_t i = 0; i < record->frames.count && goes_on(pass); i++) {
        const struct text_frame *frame = &record->frames.items[i];
        if (frame->start >= pass->range->end)
            return;
        if (frame->end <= pass->range->start || !may_meet(pass->grep->prefilter, frame))
            continue;
        uint32_t at = text_record_frame_at(record, frame->start)->start;
        struct slice text = {(const char *)record->text.items, frame->end};
        match_lines(pass, text, at ? at : bom_length(text));
    }
}

static void match_whole_text(struct pass *pass)
{
    struct slice text = source_text(pass->source);
    size_t line_end = 0;
    struct regex_match match = {.end = MAX(bom_length(text), pass->range->start)};
    while (goes_on(pass) && regex_find(pass->grep->regex, pass->matcher, text, match.end, &match) &&
           match.end > match.start && !stops_at(pass, match.start)) {
        if (add_hit(pass, text.data, match.start, match.end - match.start) &&
            match.start >= line_end) {
            line_end = line_end_from(text, match.start);
            pass->lines_left--;
        }
    }
}

bool grep_hits(const struct grep *grep, struct source *source, const struct grep_options *options,
               hit_vector *hits)
{
    struct hit_range *range = options->range ? options->range : &HIT_RANGE_WHOLE;
    struct pass pass = {.grep = grep,
                        .source = source,
                        .options = options,
                        .matcher = regex_matcher_new(grep->is_across_lines ? 0 : options->deadline),
                        .literal_matcher = regex_matcher_new(0),
                        .hits = hits,
                        .range = range,
                        .hits_left = range->limit,
                        .lines_left = options->line_limit ? options->line_limit : G_MAXUINT};
    if (grep->is_across_lines)
        match_whole_text(&pass);
    else
        match_frames(&pass);
    bool is_complete = !regex_gave_up(pass.matcher);
    regex_matcher_free(pass.matcher);
    regex_matcher_free(pass.literal_matcher);
    return is_complete;
}
