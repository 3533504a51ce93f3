#include "extract/scan/record.h"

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
    if (ascii_word_at(written.data, slice_end(written)).length != written.length)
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
    struct slice text = trimmed(start, end);
    if (text.length)
        record_span(analysis, text.data, slice_end(text), SPAN_STRING);
}

void record_keyword(struct analysis *analysis, struct slice code)
{
    record_prose(analysis, code.data, slice_end(code), WORD_IN_TEXT, false);
}

uint32_t region_begin(struct analysis *analysis, const char *start, const struct occurrence *name)
{
    uint32_t name_end = name->offset + name->length;
    bool is_function = name->kind == KIND_RULE || name->heads_function;
    *vector_push(&analysis->regions) =
        (struct region){.start = name->kind == KIND_MACRO ? name_end : offset_in(analysis, start),
                        .end = name_end,
                        .name_offset = name->offset,
                        .word = name->word,
                        .qualifier = NONE,
                        .parent = NONE,
                        .kind = is_function ? KIND_FUNCTION : name->kind};
    return (uint32_t)analysis->regions.count - 1;
}

void region_extend(struct analysis *analysis, uint32_t region, const char *end)
{
    if (region != NONE)
        analysis->regions.items[region].end =
            MAX(analysis->regions.items[region].end, offset_in(analysis, end));
}
