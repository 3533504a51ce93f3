#include "store/records/trigram_table.h"

#include "store/records/trigram_term.h"
#include "util/byte_masks.h"
#include "util/huge_pages.h"
#include "util/simd.h"

/* A row has the trigrams that start with the same two codes. */
enum { ROW_LENGTH = TRIGRAM_CODES, ROW_COUNT = TRIGRAM_COUNT / ROW_LENGTH };

/* Every text is read as if two line ends came before it. */
enum { FIRST_ROW = '\n' * ROW_LENGTH + '\n' };

enum { STRIDE = 256, CODES_BEFORE = 2, PREFETCH_ROWS = 2, WORDS_PER_CACHE_LINE = 8 };

struct trigram_table {
    uint64_t texts[TRIGRAM_COUNT]; /* most of it is never touched */
    uint64_t case_keys[CASE_KEY_COUNT];
};

struct trigram_table *trigram_table_new(bool uses_huge_pages)
{
    return huge_new0(1, sizeof(struct trigram_table), uses_huge_pages);
}

void trigram_table_free(struct trigram_table *table)
{
    g_free(table);
}

/* These loops have fixed counts and no branches, so that compilers make vector code of them. */
static SIMD_INLINE void find_trigrams(const uint8_t *restrict bytes, uint32_t *restrict trigrams)
{
    uint8_t any = bytes[STRIDE] | bytes[STRIDE + 1];
    for (size_t i = 0; i < STRIDE; i++) {
        any |= bytes[i];
        trigrams[i] =
            (uint32_t)fold_byte((char)bytes[i]) << 14 |
            (uint16_t)(fold_byte((char)bytes[i + 1]) << 7 | fold_byte((char)bytes[i + 2]));
    }
    for (size_t i = 0; G_UNLIKELY(any & 0x80) && i < STRIDE; i++)
        trigrams[i] = (uint32_t)trigram_code(bytes[i]) << 14 |
                      (uint32_t)trigram_code(bytes[i + 1]) << 7 | trigram_code(bytes[i + 2]);
}

static SIMD_INLINE void mark_trigrams(uint64_t *texts, uint64_t bit, struct slice text)
{
    for (size_t start = 0; start < text.length; start += STRIDE) {
        size_t count = MIN(text.length - start, STRIDE);
        uint8_t padded[CODES_BEFORE + STRIDE];
        const uint8_t *bytes = padded;
        if (start && count == STRIDE) {
            bytes = (const uint8_t *)text.data + start - CODES_BEFORE;
        } else {
            size_t before = start ? CODES_BEFORE : 0;
            memset(padded, '\n', sizeof padded);
            memcpy(padded + CODES_BEFORE - before, text.data + start - before, before + count);
        }
        uint32_t trigrams[STRIDE];
        find_trigrams(bytes, trigrams);
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            texts[trigrams[i]] |= bit;
    }
}

SIMD_AVX2 static void mark_trigrams_avx2(uint64_t *texts, uint64_t bit, struct slice text)
{
    mark_trigrams(texts, bit, text);
}

static void mark_case_keys(uint64_t *keys, uint64_t bit, struct slice text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    keys[0] |= bit; /* the mark */
    size_t at = 1;
    for (; at + WIDE_MASK_BYTES < text.length; at += WIDE_MASK_BYTES)
        for (uint64_t lower = wide_bytes_between(bytes + at, 'a', 'z'); lower; lower &= lower - 1)
            keys[case_key(bytes + at + __builtin_ctzll(lower) - 1) - CASE_KEYS_MARK] |= bit;
    for (; at + 1 < text.length; at++)
        if (g_ascii_islower(bytes[at]))
            keys[case_key(bytes + at - 1) - CASE_KEYS_MARK] |= bit;
}

void trigram_table_add(struct trigram_table *table, unsigned bit, struct slice text)
{
    if (simd_has_avx2())
        mark_trigrams_avx2(table->texts, (uint64_t)1 << bit, text);
    else
        mark_trigrams(table->texts, (uint64_t)1 << bit, text);
    if (text.length >= CASE_KEYS_FROM_BYTES)
        mark_case_keys(table->case_keys, (uint64_t)1 << bit, text);
}

/* The rows that may hold trigrams, in the order in which they were found. */
struct row_queue {
    uint16_t rows[ROW_COUNT + 1];
    size_t count;
    bool has[ROW_COUNT];
};

static void drain_row(uint64_t *texts, uint32_t row, uint32_t number, trigram_run_vector *runs,
                      struct row_queue *queue)
{
    uint8_t codes[ROW_LENGTH];
    size_t count = 0;
    uint64_t *words = texts + (size_t)row * ROW_LENGTH;
#pragma GCC unroll 8
    for (size_t code = 0; code < ROW_LENGTH; code++) {
        codes[count] = (uint8_t)code;
        count += words[code] != 0;
    }
    vector_reserve(runs, runs->count + count);
    bool spans_lines = row / ROW_LENGTH == '\n' || row % ROW_LENGTH == '\n';
    for (const uint8_t *code = codes; code < codes + count; code++) {
        uint32_t trigram = row * ROW_LENGTH + *code;
        runs->items[runs->count] = (struct trigram_run){words[*code], trigram, number};
        runs->count += !spans_lines && *code != '\n';
        words[*code] = 0;
        uint16_t next = (uint16_t)(trigram % ROW_COUNT);
        queue->rows[queue->count] = next;
        queue->count += !queue->has[next];
        queue->has[next] = true;
    }
}

/* In a text, "abc" is followed by a trigram that starts with "bc". So the rows that are in use can
 * all be reached from the first, and the rest of the table is not read. */
void trigram_table_drain(struct trigram_table *table, uint32_t number,
                         trigram_run_vector runs[TRIGRAM_CODES])
{
    struct row_queue queue = {.rows = {FIRST_ROW}, .count = 1, .has[FIRST_ROW] = true};
    for (size_t at = 0; at < queue.count; at++) {
        size_t soon = queue.rows[MIN(at + PREFETCH_ROWS, queue.count - 1)];
        for (size_t code = 0; code < ROW_LENGTH; code += WORDS_PER_CACHE_LINE)
            __builtin_prefetch(&table->texts[soon * ROW_LENGTH + code]);
        drain_row(table->texts, queue.rows[at], number, &runs[queue.rows[at] / ROW_LENGTH], &queue);
    }
    bool has_case_keys = table->case_keys[0];
    for (uint32_t key = 0; has_case_keys && key < CASE_KEY_COUNT; key++) {
        if (table->case_keys[key])
            *vector_push(&runs[CASE_KEYS_MARK >> 14]) =
                (struct trigram_run){table->case_keys[key], CASE_KEYS_MARK + key, number};
        table->case_keys[key] = 0;
    }
}
