/* Gathers the trigrams of a segment's contents. Private to the store.
 *
 * A trigram has a bit for each of the last 64 contents, and spills such words to a log: there are
 * five times as many of these postings as of words, and most come in dense runs. */
#ifndef SEXTANT_STORE_RECORDS_TRIGRAM_BUILDER_H
#define SEXTANT_STORE_RECORDS_TRIGRAM_BUILDER_H

#include "store/records/block.h"

/* Which of 64 contents in a row hold a trigram. */
struct trigram_run {
    uint64_t contents;
    uint32_t number; /* the first one's ordinal, divided by 64 */
    uint32_t owner;  /* the index of its trigram's latest run */
};

/* Zero is empty. */
struct trigram_builder {
    bool uses_huge_pages;
    uint32_t *latest_of; /* by trigram: an index in `latest` plus one, or 0 */
    uint8_t *seen;       /* by trigram, for the text in hand */
    u32_vector found;    /* in that text */
    u32_vector trigrams; /* in any */
    VECTOR(struct trigram_run) latest, log;
};

/* Ordinals must rise. */
void trigram_builder_add(struct trigram_builder *builder, uint32_t ordinal, struct slice text);

size_t trigram_builder_bytes(const struct trigram_builder *builder);

/* `contents` gives the id for each ordinal. */
void trigram_builder_write(struct trigram_builder *builder, const int64_t *contents,
                           struct block_writer *writer);

void trigram_builder_release(struct trigram_builder *builder);

#endif
