#include "unit.h"

#include "extract/analyser.h"
#include "store/records/segment_builder.h"
#include "store/records/trigram_term.h"

enum { CONTENTS = 140, WORDS_EACH = 80, SEED = 7 };

/* Far apart and close together, to try wide and narrow gaps. */
static int64_t id_of(unsigned ordinal)
{
    return ordinal < CONTENTS / 2 ? ordinal + 1 : ((int64_t)1 << 40) + (int64_t)ordinal * 1000;
}

/* Words of few letters, with long shared starts and in both cases. */
static char *random_text(GRand *random)
{
    GString *text = g_string_new(" ");
    for (unsigned i = 0; i < WORDS_EACH; i++) {
        g_string_append(text, g_rand_boolean(random) ? "a_long_shared_prefix_" : "");
        for (int letters = g_rand_int_range(random, 1, 7); letters > 0; letters--)
            g_string_append_c(text, "abAB_"[g_rand_int_range(random, 0, 5)]);
        g_string_append_c(text, ' ');
    }
    return g_string_free(text, FALSE);
}

static bool holds(const char *text, struct slice term)
{
    if (!term_is_trigram(term)) {
        g_autofree char *word = g_strdup_printf(" %.*s ", (int)term.length, term.data);
        return strstr(text, word);
    }
    char trigram[] = {(char)(term.data[1] & 0x7f), (char)(term.data[2] & 0x7f),
                      (char)(term.data[3] & 0x7f), 0};
    return strcasestr(text, trigram);
}

static void check_term(char *const *texts, struct slice term, const posting_vector *postings)
{
    size_t at = 0;
    for (unsigned ordinal = 0; ordinal < CONTENTS; ordinal++) {
        bool is_listed = at < postings->count && postings->items[at].content == id_of(ordinal);
        assert_int_equal(is_listed, holds(texts[ordinal], term));
        if (is_listed)
            assert_int_equal(postings->items[at++].flags, term_is_trigram(term) ? 0 : WORD_IN_TEXT);
    }
    assert_int_equal(at, postings->count);
}

TEST(a_segment_lists_in_order_just_the_contents_of_each_term)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    char *texts[CONTENTS];
    struct analyser *analyser = analyser_new(NULL);
    struct segment_builder *builder = segment_builder_new(false);
    size_t words_added = 0;
    for (unsigned ordinal = 0; ordinal < CONTENTS; ordinal++) {
        texts[ordinal] = random_text(random);
        words_added +=
            segment_builder_add(builder, id_of(ordinal),
                                analyser_run(analyser, slice_of(texts[ordinal]), LANGUAGE_TEXT));
    }
    byte_vector packed = {0};
    segment_builder_pack(builder, &packed);

    byte_vector previous = {0};
    posting_vector postings = {0};
    size_t words_read = 0;
    size_t trigrams_read = 0;
    size_t blocks = 0;
    for (struct reader reader = reader_of(slice_of_bytes(&packed)); reader.left; blocks++) {
        struct slice key = get_slice(&reader);
        assert_true(term_compare_folded(slice_of_bytes(&previous), key) < 0);
        struct block_reader block = {.reader = reader_of(get_slice(&reader))};
        while (block_reader_next(&block)) {
            struct slice term = slice_of_bytes(&block.term);
            assert_true(term_compare(slice_of_bytes(&previous), term) < 0);
            postings.count = previous.count = 0;
            put_bytes(&previous, term.data, term.length);
            block_reader_postings(&block, &postings);
            check_term(texts, term, &postings);
            *(term_is_trigram(term) ? &trigrams_read : &words_read) += postings.count;
        }
        assert_false(block.reader.failed);
        vector_release(&block.term);
    }
    assert_int_equal(words_read, words_added);
    assert_true(trigrams_read > CONTENTS && blocks > 4);

    for (unsigned ordinal = 0; ordinal < CONTENTS; ordinal++)
        g_free(texts[ordinal]);
    vector_release(&previous);
    vector_release(&postings);
    vector_release(&packed);
    segment_builder_free(builder);
    analyser_free(analyser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_lists_in_order_just_the_contents_of_each_term),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
