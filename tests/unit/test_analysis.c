#include "unit.h"

#include "extract/analyser.h"
#include "store/records/analysis_record.h"
#include "store/records/analysis_writer.h"

static const char sample[] =
    "#ifndef BOX_H\n#define BOX_H\n#include <vector> // of boxes\n"
    "namespace a { struct Box { int size; Box &operator += (int n); }; }\n"
    "int a::Box::grow(int n) { { int n = 2; size = n; } return \"n\"[n]; }\n"
    "#endif\n";

static void record_of(struct analyser *analyser, const char *text, byte_vector *out)
{
    struct analysis_writer *writer = analysis_writer_new();
    analysis_write(writer, analyser_run(analyser, slice_of(text), LANGUAGE_C_OR_CXX), out);
    analysis_writer_free(writer);
}

static unsigned flags_of(const struct analysis *analysis, const char *text)
{
    VECTOR_FOREACH (const struct word, word, &analysis->words.words)
        if (slice_equal((struct slice){word->text, word->length}, slice_of(text)))
            return word->flags;
    return 0;
}

TEST(a_word_is_flagged_with_each_way_that_it_is_used)
{
    struct analyser *analyser = analyser_new(NULL);
    const struct analysis *analysis = analyser_run(analyser, slice_of(sample), LANGUAGE_C_OR_CXX);
    assert_int_equal(analysis->language, LANGUAGE_CXX);
    assert_int_equal(flags_of(analysis, "n"),
                     WORD_NAME | WORD_USED | WORD_DEF | WORD_DECL | WORD_IN_STRING);
    assert_int_equal(flags_of(analysis, "size"),
                     WORD_NAME | WORD_USED | WORD_DEF | WORD_GLOBAL_DEF);
    assert_int_equal(flags_of(analysis, "operator+="), WORD_NAME | WORD_USED | WORD_DECL);
    assert_int_equal(flags_of(analysis, "vector"), WORD_IN_STRING);
    assert_int_equal(flags_of(analysis, "boxes"), WORD_IN_COMMENT);
    assert_int_equal(flags_of(analysis, "namespace"), WORD_IN_TEXT);
    assert_int_equal(flags_of(analysis, "while"), 0);
    analyser_free(analyser);
}

TEST(a_result_does_not_depend_on_what_was_analysed_before)
{
    byte_vector fresh = {0};
    byte_vector later = {0};
    struct analyser *analyser = analyser_new(NULL);
    record_of(analyser, sample, &fresh);
    record_of(analyser, "#define Box\n#define size 1\nint n; void grow(void) { { {", &later);
    later.count = 0;
    record_of(analyser, sample, &later);
    assert_slice_equal(slice_of_bytes(&fresh), slice_of_bytes(&later));
    analyser_free(analyser);
    vector_release(&fresh);
    vector_release(&later);
}

TEST(one_name_is_read_from_a_record_with_its_bindings)
{
    byte_vector packed_text = {0};
    byte_vector packed = {0};
    struct analyser *analyser = analyser_new(NULL);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    record_of(analyser, sample, &packed);
    text_record_write(zstd, slice_of(sample), &packed_text);
    struct text_record text = {0};
    struct analysis_record record = {0};
    text_record_open(&text, slice_of_bytes(&packed_text));
    analysis_record_open(&record, slice_of_bytes(&packed), &text);

    g_autoptr(hit_vector) hits = hit_vector_new();
    analysis_record_hits_of(&record, slice_of("n"), hits);
    assert_int_equal(hits->count, 5);
    const struct hit *n = hits->items;
    assert_int_equal(n[3].binding, n[2].offset);
    assert_int_equal(n[4].binding, n[1].offset);
    assert_true(n[2].initialised && n[2].kind == KIND_LOCAL && n[0].role == ROLE_DECL);

    hits->count = 0;
    analysis_record_hits_of(&record, slice_of("operator+="), hits);
    analysis_record_hits_of(&record, slice_of("grow"), hits);
    analysis_record_hits_of(&record, slice_of("absent"), hits);
    assert_int_equal(hits->count, 2);
    assert_int_equal(hits->items[0].length, strlen("operator +="));
    assert_slice_equal(hits->items[1].qualifier, slice_of("a::Box"));
    assert_false(record.is_damaged);

    analysis_record_release(&record);
    text_record_release(&text);
    ZSTD_freeCCtx(zstd);
    analyser_free(analyser);
    vector_release(&packed);
    vector_release(&packed_text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_is_flagged_with_each_way_that_it_is_used),
        cmocka_unit_test(a_result_does_not_depend_on_what_was_analysed_before),
        cmocka_unit_test(one_name_is_read_from_a_record_with_its_bindings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
