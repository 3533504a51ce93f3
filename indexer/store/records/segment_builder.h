/* Gathers the terms of many contents in memory, and packs them as a segment. For one thread. */
#ifndef SEXTANT_STORE_RECORDS_SEGMENT_BUILDER_H
#define SEXTANT_STORE_RECORDS_SEGMENT_BUILDER_H

#include "facts/analysis.h"
#include "util/bytes.h"

struct segment_builder;

struct segment_builder *segment_builder_new(bool uses_huge_pages);
void segment_builder_free(struct segment_builder *builder); /* accepts NULL */

/* Adds the trigrams and the flagged words, and counts the words. Contents must come in rising
 * order. */
uint32_t segment_builder_add(struct segment_builder *builder, int64_t content,
                             const struct analysis *analysis);

/* Whether packing it now would take `budget` bytes at its peak, or it can hold no more. */
bool segment_builder_is_full(const struct segment_builder *builder, size_t budget);

/* Appends each block to `out` as two slices, its key and its bytes, and empties the builder. */
void segment_builder_pack(struct segment_builder *builder, byte_vector *out);

#endif
