/* Code that takes many bytes at once, judged by loops that take one. It is run with and without
 * AVX2. */
#include "unit.h"

#include "extract/scan/characters.h"
#include "store/records/frame_filter.h"
#include "store/records/term_sort.h"
#include "store/records/trigram_table.h"
#include "store/records/word_builder.h"
#include "util/byte_masks.h"
#include "util/simd.h"

enum { SEED = 11 };

/* The ends of each class of ASCII, and the bytes beside them. */
#define EDGES "@AZ[`az{/09:^_\177 \n\r"

static size_t below(GRand *random, size_t limit)
{
    return (size_t)g_rand_int_range(random, 0, (int)limit);
}

/* With no room after it, so that a sanitizer sees a read past the end. One byte in `rarity` is any
 * of the 256. */
static char *random_bytes(GRand *random, size_t length, const char *common, size_t rarity)
{
    char *bytes = g_malloc(MAX(length, 1));
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(below(random, rarity) ? (size_t)common[below(random, strlen(common))]
                                                : below(random, 256));
    return bytes;
}

TEST(avx2_is_off_when_the_environment_says_so)
{
    const char *tunables = g_getenv("GLIBC_TUNABLES");
    if (!tunables || !strstr(tunables, "-AVX2"))
        skip();
    assert_false(simd_has_avx2());
}

TEST(a_mask_has_the_bytes_of_its_range)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (unsigned round = 0; round < 2000; round++) {
        g_autofree char *bytes = random_bytes(random, WIDE_MASK_BYTES, EDGES, 2);
        uint8_t low = (uint8_t)bytes[0], high = (uint8_t)(low + below(random, 256U - low));
        uint64_t expected = 0;
        for (unsigned i = 0; i < WIDE_MASK_BYTES; i++)
            expected |= (uint64_t)((uint8_t)bytes[i] >= low && (uint8_t)bytes[i] <= high) << i;
        assert_int_equal(wide_bytes_between(bytes, low, high), expected);
    }
}

static void check_varint(uint64_t value)
{
    uint8_t expected[VARINT_MAX_BYTES], written[VARINT_MAX_BYTES];
    size_t size = (size_t)(varint_write(expected, value) - expected);
    assert_int_equal(varint_size(value), size);
    if (value > UINT32_MAX)
        return;
    assert_ptr_equal(varint_write_unpredictable(written, (uint32_t)value), written + size);
    assert_memory_equal(written, expected, size);
}

TEST(a_varint_is_the_same_without_branches)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    check_varint(UINT64_MAX);
    for (unsigned bit = 0; bit < 64; bit++) {
        uint64_t power = (uint64_t)1 << bit;
        check_varint(power - 1);
        check_varint(power);
        for (unsigned round = 0; round < 100; round++)
            check_varint(power | (g_rand_int(random) & (power - 1)));
    }
}

static void mark_each_trigram(uint64_t *texts, unsigned bit, struct slice text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    bool is_large = text.length >= CASE_KEYS_FROM_BYTES;
    texts[CASE_KEYS_MARK] |= (uint64_t)is_large << bit;
    for (size_t at = 0; at + 3 <= text.length; at++) {
        uint32_t trigram = 0;
        for (size_t i = 0; i < 3; i++)
            trigram = trigram_shift(trigram, trigram_code(bytes[at + i]));
        if (!memchr(bytes + at, '\n', 3))
            texts[trigram] |= (uint64_t)1 << bit;
        if (is_large && g_ascii_islower(bytes[at + 1]))
            texts[case_key(bytes + at)] |= (uint64_t)1 << bit;
    }
}

/* Clears `expected`. */
static void check_drain(struct trigram_table *table, uint32_t number, uint64_t *expected)
{
    trigram_run_vector runs[TRIGRAM_CODES] = {0};
    trigram_table_drain(table, number, runs);
    for (unsigned code = 0; code < TRIGRAM_CODES; code++) {
        VECTOR_FOREACH (const struct trigram_run, run, &runs[code]) {
            assert_int_equal(run->trigram >> 14, code);
            assert_int_equal(run->number, number);
            assert_int_not_equal(run->texts, 0);
            assert_int_equal(run->texts, expected[run->trigram]);
            expected[run->trigram] = 0;
        }
        vector_release(&runs[code]);
    }
    uint64_t missed = 0;
    for (size_t trigram = 0; trigram < TRIGRAM_COUNT; trigram++)
        missed |= expected[trigram];
    assert_int_equal(missed, 0);
}

TEST(the_table_has_each_trigram_of_each_text)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree uint64_t *expected = g_new0(uint64_t, TRIGRAM_COUNT);
    struct trigram_table *table = trigram_table_new(false);
    for (uint32_t round = 0; round < 8; round++) {
        for (unsigned bit = 0; bit < TRIGRAM_TABLE_TEXTS; bit++) {
            /* Within four bytes of a multiple of the stride. */
            size_t length = MAX(bit / 8 * 256 + bit % 8, 4) - 4;
            g_autofree char *text = random_bytes(random, length, EDGES, round % 2 ? 5 : 1000);
            /* A stride may be ASCII but for its last byte, or for one of the two before it. */
            if (508 + round < length)
                text[508 + round] = (char)(0x80 + below(random, 128));
            trigram_table_add(table, bit, (struct slice){text, length});
            mark_each_trigram(expected, bit, (struct slice){text, length});
        }
        check_drain(table, round, expected);
    }
    trigram_table_free(table);
}

TEST(a_large_text_has_each_case_key)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree uint64_t *expected = g_new0(uint64_t, TRIGRAM_COUNT);
    struct trigram_table *table = trigram_table_new(false);
    for (unsigned bit = 0; bit < 6; bit++) {
        size_t length = CASE_KEYS_FROM_BYTES - 1 + bit;
        g_autofree char *text = random_bytes(random, length, "@AZ[`{\n", 200);
        for (size_t i = 0; i < 3; i++)
            text[i] = text[length - 1 - i] = (char)('b' + i);
        trigram_table_add(table, bit, (struct slice){text, length});
        mark_each_trigram(expected, bit, (struct slice){text, length});
        if (bit % 2)
            check_drain(table, bit, expected);
    }
    trigram_table_free(table);
}

/* The judge is the reader, which must refuse the text if any one bit is cleared. */
TEST(a_filter_has_the_bit_of_each_underscore_and_no_other)
{
    enum { CONTEXT = 6, LENGTH_MAX = 400 };
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (size_t length = 0; length < LENGTH_MAX; length++) {
        g_autofree char *text = random_bytes(random, length, EDGES "abcdefghijklmnopqrstuvwxyz", 9);
        if (length >= CONTEXT)
            text[2] = text[length - 4] = '_';
        struct slice whole = {text, length};
        size_t size = frame_filter_size(length);
        g_autofree uint8_t *filter = g_malloc(size);
        struct slice bits = {(const char *)filter, size};
        frame_filter_write(whole, filter);
        assert_true(frame_filter_admit(bits, whole));
        for (size_t bit = 0; bit < size * 8; bit++) {
            uint8_t before = filter[bit / 8];
            filter[bit / 8] &= (uint8_t) ~(1 << bit % 8);
            assert_int_equal(frame_filter_admit(bits, whole), filter[bit / 8] == before);
            filter[bit / 8] = before;
        }
    }
}

/* Terms share starts of any length up to past the depth at which the sort stops taking keys. */
static void check_sort(GRand *random, size_t count, const char *letters, size_t shared)
{
    u32_vector arena = {0};
    g_autofree struct term_item *items = g_new0(struct term_item, count + 1);
    g_autofree bool *is_seen = g_new0(bool, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        size_t length = shared + below(random, 12), index = arena.count;
        g_autofree char *text = random_bytes(random, length, letters, 50);
        memset(text, below(random, 2) ? letters[0] : letters[1], shared);
        vector_resize(&arena, index + (sizeof(struct term_entry) + length + 3) / 4);
        struct term_entry *entry = term_entry_at(arena.items, (uint32_t)index);
        *entry = (struct term_entry){.number = i, .length = (uint32_t)length};
        memcpy(entry->text, text, length);
        items[i] = (struct term_item){.entry = (uint32_t)index, .number = i};
    }
    vector_reserve(&arena, arena.count + TERM_KEY_BYTES);
    term_sort(arena.items, items, count);
    struct slice before = {"", 0};
    for (size_t i = 0; i < count; i++) {
        const struct term_entry *entry = term_entry_at(arena.items, items[i].entry);
        assert_true(term_compare(before, term_entry_text(entry)) <= 0);
        assert_int_equal(entry->number, items[i].number);
        assert_false(is_seen[entry->number]);
        is_seen[entry->number] = true;
        before = term_entry_text(entry);
    }
    vector_release(&arena);
}

TEST(terms_are_sorted_as_they_compare)
{
    static const char *const alphabets[] = {"aA", EDGES, "\377\377\376", "\301\341\332\372\200aZ"};
    static const size_t counts[] = {0, 1, 2, 23, 24, 25, 1500}, shared[] = {0, 7, 8, 16, 130, 140};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (size_t a = 0; a < G_N_ELEMENTS(alphabets); a++)
        for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
            for (size_t s = 0; s < G_N_ELEMENTS(shared); s++)
                check_sort(random, counts[c], alphabets[a], shared[s]);
}

enum { CONTENTS = 200, VOCABULARY = 5000 };

struct word_lists {
    uint8_t flags[VOCABULARY][CONTENTS]; /* as they were added */
    byte_vector last_term;
};

/* Clears the flags that the block has. */
static void check_block(struct slice key G_GNUC_UNUSED, struct slice bytes, void *data)
{
    struct word_lists *lists = data;
    struct block_reader block = {.reader = reader_of(bytes)};
    posting_vector postings = {0};
    while (block_reader_next(&block)) {
        struct slice term = slice_of_bytes(&block.term);
        assert_true(term_compare(slice_of_bytes(&lists->last_term), term) < 0);
        lists->last_term.count = postings.count = 0;
        put_bytes(&lists->last_term, term.data, term.length);
        g_autofree char *text = g_strndup(term.data, term.length);
        uint8_t *flags = lists->flags[g_ascii_strtoull(text, NULL, 10)];
        block_reader_postings(&block, &postings);
        VECTOR_FOREACH (const struct posting, posting, &postings) {
            assert_int_equal(flags[posting->content - 1], WORD_IN_TEXT);
            assert_int_equal(posting->flags, WORD_IN_TEXT);
            flags[posting->content - 1] = 0;
        }
    }
    assert_false(block.reader.failed);
    vector_release(&postings);
    vector_release(&block.term);
}

/* Contents have each count of words up to three batches. The slots grow, and hashes collide. */
TEST(each_flagged_word_has_a_posting_for_each_of_its_contents)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 16);
    g_autofree struct word_lists *lists = g_new0(struct word_lists, 1);
    struct word_builder builder = {0};
    int64_t ids[CONTENTS];
    for (unsigned content = 0; content < CONTENTS; content++) {
        struct word_table table = {0};
        uint32_t flagged = 0;
        for (size_t i = 0, number = below(random, VOCABULARY); i < content; i++) {
            number = (number + 1 + below(random, 2)) % VOCABULARY;
            g_autofree char *text = g_strdup_printf("%zu%s", number, number % 3 ? "_x" : "größe");
            uint8_t flags = content % 2 || below(random, 4) ? WORD_IN_TEXT : 0;
            *vector_push(&table.words) = (struct word){.text = g_string_chunk_insert(strings, text),
                                                       .length = (uint32_t)strlen(text),
                                                       .hash = (uint32_t)(number / 4 * 0x9e3779b1),
                                                       .flags = flags};
            lists->flags[number][content] = flags;
            flagged += flags != 0;
        }
        assert_int_equal(word_builder_add(&builder, &table), flagged);
        ids[content] = content + 1;
        vector_release(&table.words);
    }
    struct block_writer writer = {.sink = check_block, .data = lists};
    word_builder_write(&builder, ids, &writer);
    block_writer_finish(&writer);
    assert_null(memchr(lists->flags, WORD_IN_TEXT, sizeof lists->flags));
    vector_release(&lists->last_term);
}

static size_t letter_length(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '_' ? 1 : g_str_has_prefix(at, "é") ? strlen("é") : 0;
}

/* Each word once, in order, with a blank after it. A word that starts before `end` is whole. */
static char *list_prose(const char *at, const char *end, bool escapes)
{
    GString *list = g_string_new(" ");
    while (at < end) {
        const char *start = at;
        while (letter_length(at))
            at += letter_length(at);
        g_autofree char *word = g_strdup_printf(" %.*s ", (int)(at - start), start);
        if (at == start)
            at += escapes && *at == '\\' ? 2 : 1;
        else if (!g_ascii_isdigit(*start) && at - start <= PROSE_WORD_MAX &&
                 !strstr(list->str, word))
            g_string_append(list, word + 1);
    }
    return g_string_free(list, FALSE);
}

static char *random_prose(GRand *random)
{
    static const char *const rare[] = {"é", "→", "\377", "\\", "\\\\"};
    GString *text = g_string_new(NULL);
    for (size_t length = below(random, 400); text->len < length;) {
        for (size_t run = below(random, below(random, 12) ? 9 : 140); run; run--)
            g_string_append_c(text, "azAZ09_"[below(random, 7)]);
        if (below(random, 20))
            g_string_append_c(text, "@[`{/:^\177 \n"[below(random, 10)]);
        else
            g_string_append(text, rare[below(random, G_N_ELEMENTS(rare))]);
    }
    return g_string_free(text, FALSE);
}

TEST(prose_has_the_words_that_a_byte_loop_finds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (unsigned round = 0; round < 5000; round++) {
        g_autofree char *text = random_prose(random);
        struct analysis analysis = {.text = slice_of(text)};
        word_table_reset(&analysis.words, &(struct word_table){0});
        const char *at = text + below(random, MIN(analysis.text.length, 70) + 1);
        const char *end = at + (round % 4 < 2 ? strlen(at) : below(random, strlen(at) + 1));
        record_prose(&analysis, at, end, WORD_IN_TEXT, round % 2);
        g_autoptr(GString) found = g_string_new(" ");
        VECTOR_FOREACH (const struct word, word, &analysis.words.words) {
            assert_int_equal(word->flags, WORD_IN_TEXT);
            g_string_append_printf(found, "%.*s ", (int)word->length, word->text);
        }
        g_autofree char *expected = list_prose(at, end, round % 2);
        assert_string_equal(found->str, expected);
        analysis_release(&analysis);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx2_is_off_when_the_environment_says_so),
        cmocka_unit_test(a_mask_has_the_bytes_of_its_range),
        cmocka_unit_test(a_varint_is_the_same_without_branches),
        cmocka_unit_test(the_table_has_each_trigram_of_each_text),
        cmocka_unit_test(a_large_text_has_each_case_key),
        cmocka_unit_test(a_filter_has_the_bit_of_each_underscore_and_no_other),
        cmocka_unit_test(terms_are_sorted_as_they_compare),
        cmocka_unit_test(each_flagged_word_has_a_posting_for_each_of_its_contents),
        cmocka_unit_test(prose_has_the_words_that_a_byte_loop_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
