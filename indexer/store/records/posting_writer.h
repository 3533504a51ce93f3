/* Packs the postings of one term. Private to the store. The caller makes room for
 * POSTING_BYTES_MAX for each posting, and for one more. */
#ifndef SEXTANT_STORE_RECORDS_POSTING_WRITER_H
#define SEXTANT_STORE_RECORDS_POSTING_WRITER_H

#include "util/bytes.h"

enum { POSTING_BYTES_MAX = 16, GAP_WIDTH_MAX = 55, BITS_AT_ONCE = 56 };

/* A word's posting is the gap from the content before, and a byte of flags. */
static inline uint8_t *word_posting_write(uint8_t *out, int64_t gap, uint8_t flags)
{
    out = varint_write(out, (uint64_t)gap);
    *out = flags;
    return out + 1;
}

/* A trigram's postings are only gaps, in Elias's gamma code: a zero for each bit of the gap after
 * its highest, a one, and those bits. A gap of 1, the commonest, takes one bit. */
struct gap_writer {
    uint8_t *out;
    uint64_t pending; /* bits, lowest first */
    unsigned count;   /* of those; under 8 between calls */
    int64_t content;  /* the last one added */
};

static inline struct gap_writer gap_writer_at(uint8_t *out)
{
    struct gap_writer writer = {0};
    writer.out = out;
    return writer;
}

/* At most BITS_AT_ONCE. It stores a whole word. */
static inline void gap_writer_put(struct gap_writer *writer, uint64_t bits, unsigned count)
{
    writer->pending |= bits << writer->count;
    writer->count += count;
    uint64_t word = GUINT64_TO_LE(writer->pending);
    memcpy(writer->out, &word, sizeof word);
    writer->out += writer->count / 8;
    writer->pending >>= writer->count & ~7U;
    writer->count %= 8;
}

static inline void gap_writer_add(struct gap_writer *writer, int64_t content)
{
    uint64_t gap = (uint64_t)(content - writer->content);
    unsigned width = MIN(63U - (unsigned)__builtin_clzll(gap | 1), GAP_WIDTH_MAX);
    uint64_t highest = (uint64_t)1 << width;
    if (G_LIKELY(2 * width + 1 <= BITS_AT_ONCE)) {
        gap_writer_put(writer, (2 * (gap - highest) + 1) << width, 2 * width + 1);
    } else {
        gap_writer_put(writer, highest, width + 1);
        gap_writer_put(writer, gap & (highest - 1), width);
    }
    writer->content = content;
}

static inline uint8_t *gap_writer_end(const struct gap_writer *writer)
{
    return writer->out + (writer->count > 0);
}

#endif
