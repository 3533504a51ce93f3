/* Gathers the trigrams of a segment's contents. Private to the store.
 *
 * There are five times as many of these postings as of words, and most come in dense runs. So they
 * are kept as a word of bits for each trigram and each 64 contents. */
#ifndef SEXTANT_STORE_RECORDS_TRIGRAM_BUILDER_H
#define SEXTANT_STORE_RECORDS_TRIGRAM_BUILDER_H

#include "store/records/trigram_table.h"

/* Zero is empty. */
struct trigram_builder {
    bool uses_huge_pages;
    uint32_t content_count;
    struct trigram_table *table;            /* of the last contents, up to 64 */
    trigram_run_vector runs[TRIGRAM_CODES]; /* of those before, by the trigram's first code */
    size_t run_count;
};

void trigram_builder_add(struct trigram_builder *builder, struct slice text);

size_t trigram_builder_bytes(const struct trigram_builder *builder);

/* Empties the builder. `contents` has the ids of the texts, in the order in which they came. */
void trigram_builder_write(struct trigram_builder *builder, const int64_t *contents,
                           struct block_writer *writer);

void trigram_builder_release(struct trigram_builder *builder);

#endif
