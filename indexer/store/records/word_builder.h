/* Gathers the words of a segment's contents. Private to the store.
 *
 * Adding a word to a content costs one probe and five bytes of a log; the log is sorted into
 * postings only once, when the segment is packed. */
#ifndef SEXTANT_STORE_RECORDS_WORD_BUILDER_H
#define SEXTANT_STORE_RECORDS_WORD_BUILDER_H

#include "facts/words.h"
#include "store/records/block.h"

/* A posting is a content's ordinal and a byte of flags. */
enum { WORD_BUILDER_CONTENTS_MAX = 1 << 24 };

/* Zero is empty. */
struct word_builder {
    bool uses_huge_pages;
    u32_vector arena; /* of struct term_entry */
    struct term_slot *slots;
    size_t slot_count, term_count;
    u32_vector logged_entries;
    byte_vector logged_flags;
    u32_vector log_ends; /* by content */
};

/* Adds the words of the next content that have flags, and counts them. */
uint32_t word_builder_add(struct word_builder *builder, const struct word_table *words);

/* The peak, which comes while it is written. */
size_t word_builder_bytes(const struct word_builder *builder);

/* Empties the builder. `contents` has the ids, in the order in which the contents came. */
void word_builder_write(struct word_builder *builder, const int64_t *contents,
                        struct block_writer *writer);

void word_builder_release(struct word_builder *builder);

#endif
