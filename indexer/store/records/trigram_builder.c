#include "store/records/trigram_builder.h"

#include "store/records/trigram_term.h"
#include "util/huge_pages.h"

#include <stdlib.h>

enum { RUN_LENGTH = 64, FIRST_LOG = 1 << 17, STRIDE = 256, PREFETCH_DISTANCE = 12 };

/* Fills `found` with the distinct trigrams of `text`, without a branch on any byte. Most are
 * known already, so a stride is first sifted with loads alone, which need not wait for stores. */
static void find_trigrams(struct trigram_builder *builder, struct slice text)
{
    uint8_t codes[256];
    for (unsigned byte = 0; byte < sizeof codes; byte++)
        codes[byte] = trigram_code((uint8_t)byte);
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint8_t *seen = builder->seen;
    uint32_t trigram = trigram_shift('\n', '\n');
    size_t count = 0;
    for (size_t start = 0; start < text.length; start += STRIDE) {
        vector_reserve(&builder->found, count + STRIDE);
        uint32_t *found = builder->found.items;
        size_t sifted = count;
        for (size_t at = start, end = MIN(start + STRIDE, text.length); at < end; at++) {
            trigram = trigram << 7 | codes[bytes[at]];
            uint32_t key = trigram & (TRIGRAM_COUNT - 1);
            found[sifted] = key;
            sifted += seen[key] ^ 1U;
        }
        for (size_t at = count; at < sifted; at++) {
            uint32_t key = found[at];
            found[count] = key;
            count += seen[key] ^ 1U;
            seen[key] = 1;
        }
    }
    builder->found.count = count;
}

static bool spans_lines(uint32_t trigram)
{
    return trigram >> 14 == '\n' || (trigram >> 7 & 0x7f) == '\n' || (trigram & 0x7f) == '\n';
}

static void drop_spanning(struct trigram_builder *builder)
{
    size_t kept = 0;
    VECTOR_FOREACH (const uint32_t, trigram, &builder->found) {
        builder->seen[*trigram] = 0;
        builder->found.items[kept] = *trigram;
        kept += !spans_lines(builder->found.items[kept]);
    }
    builder->found.count = kept;
}

static void add_case_keys(struct trigram_builder *builder, struct slice text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    bool is_there[CASE_KEY_COUNT] = {true}; /* the first is the mark */
    for (size_t at = 1; at + 1 < text.length; at++)
        if ((uint8_t)(bytes[at] - 'a') < 26)
            is_there[case_key(bytes + at - 1) - CASE_KEYS_MARK] = true;
    uint32_t keys[CASE_KEY_COUNT];
    size_t count = 0, known = builder->found.count;
    for (uint32_t key = 0; key < CASE_KEY_COUNT; key++)
        if (is_there[key])
            keys[count++] = CASE_KEYS_MARK + key;
    vector_resize(&builder->found, known + count);
    memcpy(builder->found.items + known, keys, count * sizeof *keys);
}

void trigram_builder_add(struct trigram_builder *builder, uint32_t ordinal, struct slice text)
{
    if (!builder->seen) {
        builder->seen = huge_new0(TRIGRAM_COUNT, sizeof *builder->seen, builder->uses_huge_pages);
        builder->latest_of =
            huge_new0(TRIGRAM_COUNT, sizeof *builder->latest_of, builder->uses_huge_pages);
        builder->log.capacity = FIRST_LOG;
        builder->log.items =
            huge_new0(FIRST_LOG, sizeof *builder->log.items, builder->uses_huge_pages);
    }
    find_trigrams(builder, text);
    drop_spanning(builder);
    if (text.length >= CASE_KEYS_FROM_BYTES)
        add_case_keys(builder, text);
    const uint32_t *found = builder->found.items;
    uint32_t number = ordinal / RUN_LENGTH;
    for (size_t i = 0; i < builder->found.count; i++) {
        if (i + (size_t)2 * PREFETCH_DISTANCE < builder->found.count) {
            __builtin_prefetch(&builder->latest_of[found[i + (size_t)2 * PREFETCH_DISTANCE]]);
            uint32_t soon = builder->latest_of[found[i + PREFETCH_DISTANCE]];
            if (soon)
                __builtin_prefetch(&builder->latest.items[soon - 1]);
        }
        uint32_t *entry = &builder->latest_of[found[i]];
        if (G_UNLIKELY(*entry == 0)) {
            *vector_push(&builder->trigrams) = found[i];
            *entry = (uint32_t)builder->latest.count + 1;
            *vector_push(&builder->latest) =
                (struct trigram_run){.number = number, .owner = *entry - 1};
        }
        struct trigram_run *run = &builder->latest.items[*entry - 1];
        if (run->number != number) {
            *vector_push(&builder->log) = *run;
            run->number = number;
            run->contents = 0;
        }
        run->contents |= (uint64_t)1 << ordinal % RUN_LENGTH;
    }
}

size_t trigram_builder_bytes(const struct trigram_builder *builder)
{
    return (builder->latest.count + builder->log.count) *
           (sizeof(struct trigram_run) + sizeof(uint32_t));
}

/* The indices of the log's runs, owner by owner; `ends` gets where each owner's stop. */
static uint32_t *order_by_owner(const struct trigram_builder *builder, uint32_t *ends)
{
    VECTOR_FOREACH (const struct trigram_run, run, &builder->log)
        ends[run->owner]++;
    for (uint32_t owner = 0, total = 0; owner < builder->latest.count; owner++) {
        uint32_t count = ends[owner];
        ends[owner] = total;
        total += count;
    }
    uint32_t *order =
        huge_new0(builder->log.count + PREFETCH_DISTANCE, sizeof *order, builder->uses_huge_pages);
    for (uint32_t at = 0; at < builder->log.count; at++)
        order[ends[builder->log.items[at].owner]++] = at;
    return order;
}

static void append_run(struct trigram_run run, const int64_t *contents, posting_vector *postings)
{
    vector_reserve(postings, postings->count + RUN_LENGTH);
    struct posting *out = postings->items + postings->count;
    for (contents += (size_t)run.number * RUN_LENGTH; run.contents;
         run.contents &= run.contents - 1)
        *out++ = (struct posting){contents[__builtin_ctzll(run.contents)], 0};
    postings->count = (size_t)(out - postings->items);
}

static int compare_trigrams(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

void trigram_builder_write(struct trigram_builder *builder, const int64_t *contents,
                           struct block_writer *writer)
{
    if (builder->latest.count == 0)
        return;
    g_autofree uint32_t *ends = g_new0(uint32_t, builder->latest.count);
    g_autofree uint32_t *order = order_by_owner(builder, ends);
    posting_vector postings = {0};
    qsort(builder->trigrams.items, builder->trigrams.count, sizeof(uint32_t), compare_trigrams);
    VECTOR_FOREACH (const uint32_t, each, &builder->trigrams) {
        uint32_t trigram = *each;
        uint32_t owner = builder->latest_of[trigram] - 1;
        postings.count = 0;
        for (uint32_t at = owner ? ends[owner - 1] : 0; at < ends[owner]; at++) {
            __builtin_prefetch(&builder->log.items[order[at + PREFETCH_DISTANCE]]);
            append_run(builder->log.items[order[at]], contents, &postings);
        }
        append_run(builder->latest.items[owner], contents, &postings);
        uint8_t term[TRIGRAM_TERM_BYTES];
        block_writer_add(writer, trigram_term(trigram, term), postings.items, postings.count);
    }
    vector_release(&postings);
}

void trigram_builder_release(struct trigram_builder *builder)
{
    g_clear_pointer(&builder->latest_of, g_free);
    g_clear_pointer(&builder->seen, g_free);
    vector_release(&builder->found);
    vector_release(&builder->trigrams);
    vector_release(&builder->latest);
    vector_release(&builder->log);
}
