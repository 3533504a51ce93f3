#include "store/records/segment_builder.h"

#include "store/records/trigram_builder.h"
#include "store/records/word_builder.h"

struct segment_builder {
    VECTOR(int64_t) contents; /* in the order in which they came */
    struct word_builder words;
    struct trigram_builder trigrams;
};

struct segment_builder *segment_builder_new(bool uses_huge_pages)
{
    struct segment_builder *builder = g_new0(struct segment_builder, 1);
    builder->words.uses_huge_pages = builder->trigrams.uses_huge_pages = uses_huge_pages;
    return builder;
}

void segment_builder_free(struct segment_builder *builder)
{
    if (!builder)
        return;
    vector_release(&builder->contents);
    word_builder_release(&builder->words);
    trigram_builder_release(&builder->trigrams);
    g_free(builder);
}

uint32_t segment_builder_add(struct segment_builder *builder, int64_t content,
                             const struct analysis *analysis)
{
    *vector_push(&builder->contents) = content;
    uint32_t words = word_builder_add(&builder->words, &analysis->words);
    trigram_builder_add(&builder->trigrams, analysis->text);
    return words;
}

bool segment_builder_is_full(const struct segment_builder *builder, size_t budget)
{
    size_t peak = word_builder_bytes(&builder->words) + trigram_builder_bytes(&builder->trigrams);
    return peak >= MIN(budget, (size_t)INT32_MAX) ||
           builder->contents.count >= WORD_BUILDER_CONTENTS_MAX;
}

static void append_block(struct slice key, struct slice block, void *out)
{
    put_slice(out, key);
    put_slice(out, block);
}

void segment_builder_pack(struct segment_builder *builder, byte_vector *out)
{
    struct block_writer writer = {.sink = append_block, .data = out};
    word_builder_write(&builder->words, builder->contents.items, &writer);
    trigram_builder_write(&builder->trigrams, builder->contents.items, &writer);
    block_writer_finish(&writer);
    builder->contents.count = 0;
}
