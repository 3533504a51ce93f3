#include "store/trigram_builder.h"

#include "store/trigram_term.h"

enum { RUN_LENGTH = 64, STRIDE = 1 << 14, PREFETCH_DISTANCE = 8 };

/* Fills `found` with the distinct trigrams of `text`, without a branch on any byte. */
static void find_trigrams(struct trigram_builder *builder, struct slice text)
{
    uint8_t codes[256];
    for (unsigned byte = 0; byte < sizeof codes; byte++)
        codes[byte] = trigram_code((uint8_t)byte);
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint32_t *seen = builder->seen;
    uint32_t trigram = trigram_shift('\n', '\n');
    size_t count = 0;
    for (size_t start = 0; start < text.length; start += STRIDE) {
        vector_reserve(&builder->found, count + STRIDE);
        uint32_t *found = builder->found.items;
        for (size_t at = start, end = MIN(start + STRIDE, text.length); at < end; at++) {
            trigram = trigram << 7 | codes[bytes[at]];
            uint32_t key = trigram & (TRIGRAM_COUNT - 1);
            uint32_t word = seen[key / 32];
            found[count] = key;
            count += ~word >> key % 32 & 1;
            seen[key / 32] = word | 1U << key % 32;
        }
    }
    builder->found.count = count;
}

static bool spans_lines(uint32_t trigram)
{
    return trigram >> 14 == '\n' || (trigram >> 7 & 0x7f) == '\n' || (trigram & 0x7f) == '\n';
}

void trigram_builder_add(struct trigram_builder *builder, uint32_t ordinal, struct slice text)
{
    if (!builder->seen) {
        builder->seen = g_new0(uint32_t, TRIGRAM_COUNT / 32);
        builder->latest_of = g_new0(uint32_t, TRIGRAM_COUNT);
    }
    find_trigrams(builder, text);
    const uint32_t *found = builder->found.items;
    uint32_t number = ordinal / RUN_LENGTH;
    for (size_t i = 0; i < builder->found.count; i++) {
        if (i + PREFETCH_DISTANCE < builder->found.count)
            __builtin_prefetch(&builder->latest_of[found[i + PREFETCH_DISTANCE]]);
        builder->seen[found[i] / 32] = 0;
        uint32_t *entry = &builder->latest_of[found[i]];
        if (G_UNLIKELY(*entry == 0)) {
            *vector_push(&builder->latest) = (struct trigram_run){.number = number};
            *entry = (uint32_t)builder->latest.count;
        }
        struct trigram_run *run = &builder->latest.items[*entry - 1];
        if (run->number != number) {
            *vector_push(&builder->log) = *run;
            *run = (struct trigram_run){.number = number, .earlier = (uint32_t)builder->log.count};
        }
        run->contents |= (uint64_t)1 << ordinal % RUN_LENGTH;
    }
}

size_t trigram_builder_bytes(const struct trigram_builder *builder)
{
    return (builder->latest.count + builder->log.count) * sizeof(struct trigram_run);
}

void trigram_builder_write(const struct trigram_builder *builder, const int64_t *contents,
                           struct block_writer *writer)
{
    VECTOR(struct trigram_run) runs = {0};
    posting_vector postings = {0};
    for (uint32_t trigram = 0; builder->latest.count && trigram < TRIGRAM_COUNT; trigram++) {
        if (!builder->latest_of[trigram] || spans_lines(trigram))
            continue;
        struct trigram_run run = builder->latest.items[builder->latest_of[trigram] - 1];
        for (*vector_push(&runs) = run; run.earlier; *vector_push(&runs) = run)
            run = builder->log.items[run.earlier - 1];
        for (postings.count = 0; runs.count; runs.count--) {
            run = *vector_last(&runs);
            for (const int64_t *ids = contents + (size_t)run.number * RUN_LENGTH; run.contents;
                 run.contents &= run.contents - 1)
                *vector_push(&postings) = (struct posting){ids[__builtin_ctzll(run.contents)], 0};
        }
        uint8_t term[TRIGRAM_TERM_BYTES];
        block_writer_add(writer, trigram_term(trigram, term), postings.items, postings.count);
    }
    vector_release(&runs);
    vector_release(&postings);
}

void trigram_builder_release(struct trigram_builder *builder)
{
    g_clear_pointer(&builder->latest_of, g_free);
    g_clear_pointer(&builder->seen, g_free);
    vector_release(&builder->found);
    vector_release(&builder->latest);
    vector_release(&builder->log);
}
