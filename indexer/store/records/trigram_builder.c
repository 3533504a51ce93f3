#include "store/records/trigram_builder.h"

#include "store/records/posting_writer.h"

enum { TRIGRAMS_PER_CODE = TRIGRAM_COUNT / TRIGRAM_CODES };

static void drain_table(struct trigram_builder *builder)
{
    trigram_table_drain(builder->table, (builder->content_count - 1) / TRIGRAM_TABLE_TEXTS,
                        builder->runs);
    builder->run_count = 0;
    for (size_t code = 0; code < TRIGRAM_CODES; code++)
        builder->run_count += builder->runs[code].count;
}

void trigram_builder_add(struct trigram_builder *builder, struct slice text)
{
    if (!builder->table)
        builder->table = trigram_table_new(builder->uses_huge_pages);
    trigram_table_add(builder->table, builder->content_count++ % TRIGRAM_TABLE_TEXTS, text);
    if (builder->content_count % TRIGRAM_TABLE_TEXTS == 0)
        drain_table(builder);
}

size_t trigram_builder_bytes(const struct trigram_builder *builder)
{
    return builder->run_count * sizeof(struct trigram_run);
}

/* A stable counting sort of runs that have the same first code. */
static void sort_by_trigram(const trigram_run_vector *runs, trigram_run_vector *sorted)
{
    uint32_t next[TRIGRAMS_PER_CODE] = {0};
    VECTOR_FOREACH (const struct trigram_run, run, runs)
        next[run->trigram % TRIGRAMS_PER_CODE]++;
    for (uint32_t at = 0, total = 0; at < TRIGRAMS_PER_CODE; at++) {
        uint32_t count = next[at];
        next[at] = total;
        total += count;
    }
    vector_resize(sorted, runs->count);
    VECTOR_FOREACH (const struct trigram_run, run, runs)
        sorted->items[next[run->trigram % TRIGRAMS_PER_CODE]++] = *run;
}

/* Writes the term of the first run, and returns the first run of the next term. */
static const struct trigram_run *write_term(const struct trigram_run *run,
                                            const struct trigram_run *end, const int64_t *contents,
                                            uint8_t *room, struct block_writer *writer)
{
    uint32_t trigram = run->trigram;
    struct gap_writer gaps = gap_writer_at(room);
    for (; run < end && run->trigram == trigram; run++) {
        const int64_t *ids = contents + (size_t)run->number * TRIGRAM_TABLE_TEXTS;
        for (uint64_t texts = run->texts; texts; texts &= texts - 1)
            gap_writer_add(&gaps, ids[__builtin_ctzll(texts)]);
    }
    uint8_t term[TRIGRAM_TERM_BYTES];
    struct slice postings = {(const char *)room, (size_t)(gap_writer_end(&gaps) - room)};
    block_writer_add_packed(writer, trigram_term(trigram, term), postings);
    return run;
}

void trigram_builder_write(struct trigram_builder *builder, const int64_t *contents,
                           struct block_writer *writer)
{
    if (builder->content_count % TRIGRAM_TABLE_TEXTS)
        drain_table(builder);
    g_autofree uint8_t *room = g_malloc_n((size_t)builder->content_count + 1, POSTING_BYTES_MAX);
    trigram_run_vector sorted = {0};
    for (size_t code = 0; code < TRIGRAM_CODES; code++) {
        if (builder->runs[code].count == 0)
            continue;
        sort_by_trigram(&builder->runs[code], &sorted);
        builder->runs[code].count = 0;
        for (const struct trigram_run *run = sorted.items, *end = run + sorted.count; run < end;)
            run = write_term(run, end, contents, room, writer);
    }
    vector_release(&sorted);
    builder->content_count = 0;
    builder->run_count = 0;
}

void trigram_builder_release(struct trigram_builder *builder)
{
    g_clear_pointer(&builder->table, trigram_table_free);
    for (size_t code = 0; code < TRIGRAM_CODES; code++)
        vector_release(&builder->runs[code]);
    builder->content_count = 0;
    builder->run_count = 0;
}
