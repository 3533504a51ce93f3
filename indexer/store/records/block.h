/* Blocks: the pieces of a segment. One holds a run of terms in order, each with its postings.
 *
 * Terms are ordered with ASCII case folded, then bytewise, so one seek serves a lookup that
 * ignores case as well as one that does not. A block's key is its first term, folded; terms that
 * differ only in case are never parted.
 *
 * A block that a merge has copied starts with a base, which is added to each id in it. */
#ifndef SEXTANT_STORE_RECORDS_BLOCK_H
#define SEXTANT_STORE_RECORDS_BLOCK_H

#include "facts/facts.h"
#include "util/bytes.h"

struct posting {
    int64_t content;
    unsigned flags; /* of enum word_flag */
};

typedef VECTOR(struct posting) posting_vector;

/* Ten flags fit a byte. WORD_GLOBAL_DEF implies WORD_NAME and WORD_DEF, so beside it their bits say
 * WORD_USED and WORD_NON_MEMBER_DEF. */
static inline uint8_t flags_to_byte(unsigned flags)
{
    if (flags & WORD_GLOBAL_DEF)
        flags &=
            ~((flags & WORD_USED ? 0U : WORD_NAME) | (flags & WORD_NON_MEMBER_DEF ? 0U : WORD_DEF));
    return (uint8_t)flags;
}

static inline unsigned flags_from_byte(uint8_t byte)
{
    unsigned implied = WORD_NAME | WORD_DEF | (byte & WORD_DEF ? WORD_NON_MEMBER_DEF : 0);
    return byte | (byte & WORD_NAME ? WORD_USED : 0) | (byte & WORD_GLOBAL_DEF ? implied : 0);
}

/* A term that starts with this byte, as no word does, is a trigram. Its postings have no flags. */
enum { TRIGRAM_MARK = 0xff };

static inline bool term_is_trigram(struct slice term)
{
    return term.length && (uint8_t)term.data[0] == TRIGRAM_MARK;
}

int term_compare_folded(struct slice a, struct slice b);
int term_compare(struct slice a, struct slice b);

/* Takes a finished block, which it must copy to keep. */
typedef void block_sink(struct slice key, struct slice block, void *data);

/* Zero, with the first two fields set, starts a segment. */
struct block_writer {
    block_sink *sink;
    void *data;
    byte_vector block, key, last_term, postings;
};

/* Terms must come in order, and each one's postings in rising order of content. */
void block_writer_add(struct block_writer *writer, struct slice term,
                      const struct posting *postings, size_t count);

/* The same, for postings that posting_writer.h has packed. */
void block_writer_add_packed(struct block_writer *writer, struct slice term, struct slice postings);

/* Hands over the last block, and frees what the writer holds. */
void block_writer_finish(struct block_writer *writer);

/* Replaces the contents of `out` with a block whose ids are those of `block` plus `base`. */
void block_rebase(struct slice block, int64_t base, byte_vector *out);

/* Zero, with `reader` set, starts a block. The caller releases `term`. */
struct block_reader {
    struct reader reader;
    byte_vector term;
    struct slice postings;
    int64_t base;
};

/* Moves to the next term. At the end, `reader.failed` tells whether the block was damaged. */
bool block_reader_next(struct block_reader *block);

/* Reads a word's `postings` one at a time. `posting` holds the one before, or at first the
 * block's base. */
static inline bool word_postings_next(struct reader *reader, struct posting *posting)
{
    if (!reader->left)
        return false;
    posting->content = (int64_t)(((uint64_t)posting->content + get_varint(reader)) & INT64_MAX);
    posting->flags = flags_from_byte(get_byte(reader));
    return !reader->failed;
}

/* Appends the postings of the current term. */
void block_reader_postings(struct block_reader *block, posting_vector *postings);

#endif
