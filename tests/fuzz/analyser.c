/* Any bytes, in any language, give an analysis that the store reads back unchanged. An input's
 * size picks its language, so that a source file is an input as it stands. The languages
 * with grammars are far slower, and so are a target of their own, built with FUZZ_GRAMMARS. */
#include "fuzz.h"
#include "packing.h"

#include "extract/analyser.h"
#include "store/records/analysis_record.h"

/* A new analyser has to parse every shape again, which is slow. */
enum { INPUTS_PER_NEW_ANALYSER = 31 };

static struct slice word_or_empty(const struct analysis *analysis, uint32_t word)
{
    return word == NONE ? slice_of("") : word_table_text(&analysis->words, word);
}

static int by_offset(const void *a, const void *b)
{
    const struct hit *first = a;
    const struct hit *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* A macro of DynASM may make several names of one argument. Moves the one that `written` is to the
 * front of those at its offset. */
static void bring_forward(const struct analysis *analysis, const struct occurrence *written,
                          struct hit *first, const struct hit *end)
{
    for (struct hit *hit = first; hit < end && hit->offset == written->offset; hit++) {
        if (hit->role == written->role &&
            slice_equal(hit->name, word_or_empty(analysis, written->word))) {
            struct hit found = *hit;
            *hit = *first;
            *first = found;
            return;
        }
    }
}

static void check_hit(const struct analysis *analysis, const struct occurrence *written,
                      const struct hit *read)
{
    g_assert_cmpuint(read->offset, ==, written->offset);
    g_assert_cmpuint(read->length, ==, written->length);
    g_assert_cmpuint(read->binding, ==, written->binding);
    g_assert_cmpuint(read->role, ==, written->role);
    g_assert_cmpuint(read->kind, ==, written->kind);
    g_assert_cmpuint(read->access, ==, written->access);
    g_assert_cmpuint(read->initialised, ==, written->initialised);
    g_assert_true(slice_equal(read->name, word_or_empty(analysis, written->word)));
    g_assert_true(slice_equal(read->qualifier, word_or_empty(analysis, written->qualifier)));
}

static void check_occurrences(const struct analysis *analysis, struct analysis_record *record)
{
    g_autoptr(hit_vector) hits = hit_vector_new();
    analysis_record_hits(record, hits);
    g_assert_cmpuint(hits->count, ==, analysis->occurrences.count);
    vector_sort(hits, by_offset);
    for (size_t i = 0; i < hits->count; i++) {
        const struct occurrence *written = &analysis->occurrences.items[i];
        bring_forward(analysis, written, &hits->items[i], hits->items + hits->count);
        check_hit(analysis, written, &hits->items[i]);
    }

    hits->count = 0;
    VECTOR_FOREACH (const struct word, word, &analysis->words.words)
        if (word->flags & WORD_NAME)
            analysis_record_hits_of(record, (struct slice){word->text, word->length}, hits);
    g_assert_cmpuint(hits->count, ==, analysis->occurrences.count);
}

static bool has_region(const struct analysis *analysis, const struct region *written,
                       struct analysis_record *record)
{
    VECTOR_FOREACH (const struct stored_region, read, &record->regions)
        if (read->start == written->start && read->end == written->end &&
            read->name_offset == written->name_offset && read->kind == written->kind &&
            slice_equal(analysis_record_region_name(record, read),
                        word_or_empty(analysis, written->word)) &&
            slice_equal(read->qualifier, word_or_empty(analysis, written->qualifier)))
            return true;
    return false;
}

static void check_regions(const struct analysis *analysis, struct analysis_record *record)
{
    analysis_record_read_regions(record);
    g_assert_cmpuint(record->regions.count, ==, analysis->regions.count);
    VECTOR_FOREACH (const struct region, region, &analysis->regions)
        g_assert_true(has_region(analysis, region, record));
}

static void check_conditions(const struct analysis *analysis, struct analysis_record *record)
{
    analysis_record_read_conditions(record);
    g_assert_cmpuint(record->conditions.count, ==, analysis->conditions.count);
    for (size_t i = 0; i < record->conditions.count; i++) {
        const struct condition *written = &analysis->conditions.items[i];
        const struct stored_condition *read = &record->conditions.items[i];
        g_assert_cmpuint(read->start, ==, written->start);
        g_assert_cmpuint(read->end, ==, written->end);
        g_assert_cmpuint(read->previous, ==, written->previous);
        g_assert_true(slice_equal(read->expression, word_or_empty(analysis, written->expression)));
    }
}

static void check_spans(const struct analysis *analysis, struct analysis_record *record)
{
    analysis_record_read_spans(record);
    g_assert_cmpmem(record->spans.items, record->spans.count * sizeof(struct span),
                    analysis->spans.items, analysis->spans.count * sizeof(struct span));
}

static void check_record(const struct analysis *analysis, GBytes *packed, struct text_record *text)
{
    struct analysis_record record = {0};
    analysis_record_open(&record, packed_slice(packed), text);
    g_assert_cmpuint(record.language, ==, analysis->language);
    check_occurrences(analysis, &record);
    check_regions(analysis, &record);
    check_conditions(analysis, &record);
    check_spans(analysis, &record);
    g_assert_false(record.is_damaged);
    analysis_record_release(&record);
}

/* What an analyser remembers from earlier texts must not change a result. */
static void check_new_analyser_agrees(struct slice source, enum language language, GBytes *packed)
{
    struct analyser *analyser = analyser_new(grammar_specs);
    g_autoptr(GBytes) again = pack_analysis(analyser_run(analyser, source, language));
    g_assert_true(g_bytes_equal(again, packed));
    analyser_free(analyser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct analyser *analyser;
    if (!analyser)
        analyser = analyser_new(grammar_specs);

    g_autofree char *terminated = g_malloc0(size + 1);
    struct slice source = {memcpy(terminated, data, size), size};
    g_autoptr(GBytes) packed_text = pack_text(source);
    struct text_record text = {0};
    text_record_open(&text, packed_slice(packed_text));

    analyser_trim(analyser); /* room left from a larger text would hide an overrun */
    enum language language = language_of_size(size, FUZZ_GRAMMARS);
    const struct analysis *analysis = analyser_run(analyser, source, language);
    g_autoptr(GBytes) packed = pack_analysis(analysis);
    check_record(analysis, packed, &text);
    if (size % INPUTS_PER_NEW_ANALYSER == 0)
        check_new_analyser_agrees(source, language, packed);
    g_assert_true(slice_equal(text_record_range(&text, 0, (uint32_t)size), source));
    g_assert_false(text.is_damaged);
    text_record_release(&text);
    return 0;
}
