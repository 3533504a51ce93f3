#include "extract/buildfiles/recorder.h"

#include "extract/scan/locals.h"
#include "util/lines.h"

const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (g_ascii_isspace(*at) || (*at == '\\' && is_line_end(at[1]))))
        at++;
    return at;
}

const char *trim_end(const char *start, const char *end)
{
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return end;
}

const char *find_line_end(const struct analysis *analysis, const char *at, bool splices)
{
    struct slice text = analysis->text;
    for (;;) {
        const char *end = text.data + line_end_from(text, offset_in(analysis, at));
        const char *last = end;
        while (splices && last > at && last[-1] == '\\')
            last--;
        if ((end - last) % 2 == 0 || end == text.data + text.length)
            return end;
        at = skip_line_end(end);
    }
}

static struct occurrence *add_occurrence(struct analysis *analysis, struct slice written,
                                         uint32_t word, enum role role, enum kind kind)
{
    *vector_push(&analysis->occurrences) =
        (struct occurrence){.offset = offset_in(analysis, written.data),
                            .length = (uint32_t)written.length,
                            .word = word,
                            .qualifier = NONE,
                            .binding = NONE,
                            .role = role,
                            .kind = kind};
    return vector_last(&analysis->occurrences);
}

struct occurrence *record_name(struct analysis *analysis, struct slice written, enum role role,
                               enum kind kind)
{
    const char *end = written.data + written.length;
    if (skip_ascii_word(written.data, end) != end)
        record_keyword(analysis, written);
    return add_occurrence(analysis, written, word_table_intern(&analysis->words, written), role,
                          kind);
}

struct occurrence *record_name_as(struct analysis *analysis, struct slice written,
                                  struct slice name, enum role role, enum kind kind)
{
    if (slice_equal(written, name))
        return record_name(analysis, written, role, kind);
    record_keyword(analysis, written);
    return add_occurrence(analysis, written, word_table_intern_copy(&analysis->words, name), role,
                          kind);
}

void record_text(struct analysis *analysis, const char *start, const char *end)
{
    start = skip_blanks(start, end);
    end = trim_end(start, end);
    if (start < end)
        record_span(analysis, start, end, SPAN_STRING);
}

void record_keyword(struct analysis *analysis, struct slice word)
{
    record_prose(analysis, word.data, word.data + word.length, WORD_IN_TEXT, false);
}

uint32_t region_begin(struct analysis *analysis, const char *start, const struct occurrence *name)
{
    uint32_t name_end = name->offset + name->length;
    *vector_push(&analysis->regions) =
        (struct region){.start = name->kind == KIND_MACRO ? name_end : offset_in(analysis, start),
                        .end = name_end,
                        .name_offset = name->offset,
                        .word = name->word,
                        .qualifier = NONE,
                        .parent = NONE,
                        .kind = name->kind};
    return (uint32_t)analysis->regions.count - 1;
}

void region_end(struct analysis *analysis, uint32_t region, const char *end)
{
    if (region != NONE)
        analysis->regions.items[region].end =
            MAX(analysis->regions.items[region].end, offset_in(analysis, end));
}

static void open_arm(struct recorder *recorder, const char *start, struct slice test,
                     uint32_t previous)
{
    struct analysis *analysis = recorder->analysis;
    if (recorder->open_arms.count >= RECORDER_DEPTH_MAX) {
        analysis->limit = "a block nested more than " G_STRINGIFY(
            RECORDER_DEPTH_MAX) " deep is not recorded as a condition";
        *vector_push(&recorder->open_arms) = NONE;
        return;
    }
    *vector_push(&recorder->open_arms) = (uint32_t)analysis->conditions.count;
    *vector_push(&analysis->conditions) = (struct condition){
        .start = offset_in(analysis, start), .expression = NONE, .previous = previous};
    recorder_set_test(recorder, test);
}

void recorder_if(struct recorder *recorder, const char *start, struct slice test)
{
    open_arm(recorder, start, test, NONE);
}

void recorder_else(struct recorder *recorder, const char *end, const char *start, struct slice test)
{
    if (!recorder->open_arms.count)
        return;
    uint32_t previous = *vector_last(&recorder->open_arms);
    recorder_endif(recorder, end);
    open_arm(recorder, start, test, previous);
}

void recorder_endif(struct recorder *recorder, const char *end)
{
    u32_vector *open = &recorder->open_arms;
    uint32_t arm = open->count ? open->items[--open->count] : NONE;
    if (arm != NONE)
        recorder->analysis->conditions.items[arm].end = offset_in(recorder->analysis, end);
}

void recorder_set_test(struct recorder *recorder, struct slice test)
{
    uint32_t arm = recorder->open_arms.count ? *vector_last(&recorder->open_arms) : NONE;
    if (arm != NONE && test.length)
        recorder->analysis->conditions.items[arm].expression =
            word_table_intern_copy(&recorder->analysis->words, test);
}

void recorder_open_scope(struct recorder *recorder)
{
    *vector_push(&recorder->scope_marks) =
        (struct scope_mark){(uint32_t)recorder->analysis->occurrences.count, true};
}

void recorder_close_scope(struct recorder *recorder)
{
    *vector_push(&recorder->scope_marks) =
        (struct scope_mark){(uint32_t)recorder->analysis->occurrences.count, false};
}

static void bind(struct locals *locals, struct occurrence *name)
{
    if (name->role == ROLE_REF && name->kind == KIND_UNKNOWN && name->access != ACCESS_CALL) {
        locals_refer(locals, name);
    } else if (name->kind == KIND_LOCAL && locals_refer(locals, name)) {
        name->role = ROLE_REF;
        name->access = ACCESS_WRITE;
    } else if (name->kind == KIND_LOCAL || name->kind == KIND_ARGUMENT) {
        locals_define(locals, name, name->kind);
    }
}

static void bind_scopes(struct recorder *recorder)
{
    struct locals locals = {0};
    u32_vector starts = {0};
    size_t at = 0;
    VECTOR_FOREACH (const struct scope_mark, mark, &recorder->scope_marks) {
        for (; starts.count && at < mark->occurrence; at++)
            bind(&locals, &recorder->analysis->occurrences.items[at]);
        at = mark->occurrence;
        if (mark->opens)
            *vector_push(&starts) = (uint32_t)locals.open.count;
        else if (starts.count)
            locals_close(&locals, starts.items[--starts.count]);
    }
    vector_release(&starts);
    locals_release(&locals);
}

void recorder_finish(struct recorder *recorder)
{
    struct slice text = recorder->analysis->text;
    while (recorder->open_arms.count)
        recorder_endif(recorder, text.data + text.length);
    recorder_close_scope(recorder);
    bind_scopes(recorder);
    vector_release(&recorder->open_arms);
    vector_release(&recorder->scope_marks);
}
