#include "store/records/block.h"

#include "store/records/posting_writer.h"

/* One fills a page of the database. */
enum { BLOCK_BYTES = 4028, ENTRY_OVERHEAD = 4 };

/* The first term shares nothing with one before, so a block with no base starts with 0. */
enum { BASE_MARK = 1 };

static size_t shared_prefix(struct slice a, struct slice b)
{
    size_t limit = MIN(a.length, b.length);
    size_t shared = 0;
    while (shared + 8 <= limit && memcmp(a.data + shared, b.data + shared, 8) == 0)
        shared += 8;
    while (shared < limit && a.data[shared] == b.data[shared])
        shared++;
    return shared;
}

int term_compare_folded(struct slice a, struct slice b)
{
    size_t limit = MIN(a.length, b.length);
    for (size_t i = shared_prefix(a, b); i < limit; i++)
        if (fold_byte(a.data[i]) != fold_byte(b.data[i]))
            return fold_byte(a.data[i]) - fold_byte(b.data[i]);
    return (a.length > b.length) - (a.length < b.length);
}

int term_compare(struct slice a, struct slice b)
{
    int order = term_compare_folded(a, b);
    return order ? order : slice_compare(a, b);
}

static void flush(struct block_writer *writer)
{
    if (writer->block.count)
        writer->sink(slice_of_bytes(&writer->key), slice_of_bytes(&writer->block), writer->data);
    writer->block.count = writer->last_term.count = 0;
}

static uint8_t *write_flagged(uint8_t *out, const struct posting *postings, size_t count)
{
    int64_t content = 0;
    for (size_t i = 0; i < count; i++) {
        out = word_posting_write(out, postings[i].content - content,
                                 flags_to_byte(postings[i].flags));
        content = postings[i].content;
    }
    return out;
}

static uint8_t *write_gaps(uint8_t *out, const struct posting *postings, size_t count)
{
    struct gap_writer writer = gap_writer_at(out);
    for (size_t i = 0; i < count; i++)
        gap_writer_add(&writer, postings[i].content);
    return gap_writer_end(&writer);
}

void block_writer_add(struct block_writer *writer, struct slice term,
                      const struct posting *postings, size_t count)
{
    vector_reserve(&writer->postings, (count + 1) * POSTING_BYTES_MAX);
    uint8_t *end = term_is_trigram(term) ? write_gaps(writer->postings.items, postings, count)
                                         : write_flagged(writer->postings.items, postings, count);
    writer->postings.count = (size_t)(end - writer->postings.items);
    block_writer_add_packed(writer, term, slice_of_bytes(&writer->postings));
}

void block_writer_add_packed(struct block_writer *writer, struct slice term, struct slice postings)
{
    struct slice last = slice_of_bytes(&writer->last_term);
    size_t shared = shared_prefix(term, last);
    size_t size = ENTRY_OVERHEAD + term.length - shared + postings.length;
    if (writer->block.count + size > BLOCK_BYTES && term_compare_folded(term, last) != 0) {
        flush(writer);
        shared = 0;
    }
    if (writer->block.count == 0) {
        vector_resize(&writer->key, term.length);
        for (size_t i = 0; i < term.length; i++)
            writer->key.items[i] = fold_byte(term.data[i]);
    }
    struct slice rest = {term.data + shared, term.length - shared};
    put_varint(&writer->block, shared);
    put_slice(&writer->block, rest);
    put_slice(&writer->block, postings);
    writer->last_term.count = shared;
    put_bytes(&writer->last_term, rest.data, rest.length);
}

void block_writer_finish(struct block_writer *writer)
{
    flush(writer);
    vector_release(&writer->block);
    vector_release(&writer->key);
    vector_release(&writer->last_term);
    vector_release(&writer->postings);
}

static int64_t read_base(struct reader *reader)
{
    if (reader->left == 0 || *reader->at != BASE_MARK)
        return 0;
    get_byte(reader);
    return (int64_t)get_varint(reader);
}

void block_rebase(struct slice block, int64_t base, byte_vector *out)
{
    struct reader reader = reader_of(block);
    uint64_t sum = (uint64_t)base + (uint64_t)read_base(&reader);
    out->count = 0;
    if (sum) {
        *vector_push(out) = BASE_MARK;
        put_varint(out, sum);
    }
    put_bytes(out, reader.at, reader.left);
}

bool block_reader_next(struct block_reader *block)
{
    if (block->reader.left == 0)
        return false;
    if (block->term.count == 0)
        block->base = read_base(&block->reader);
    block->term.count = get_bounded(&block->reader, (uint32_t)block->term.count);
    struct slice rest = get_slice(&block->reader);
    put_bytes(&block->term, rest.data, rest.length);
    block->postings = get_slice(&block->reader);
    if (block->term.count == 0)
        reader_fail(&block->reader);
    return !block->reader.failed;
}

/* At least 57 bits from bit `at` on; zeros past the end. */
static inline uint64_t bits_at(struct slice bytes, size_t at)
{
    uint64_t word = 0;
    if (G_LIKELY(at / 8 + sizeof word <= bytes.length))
        memcpy(&word, bytes.data + at / 8, sizeof word);
    else if (at / 8 < bytes.length)
        memcpy(&word, bytes.data + at / 8, bytes.length - at / 8);
    return GUINT64_FROM_LE(word) >> at % 8;
}

/* Returns whether the gaps end where the bytes do. */
static bool read_gaps(struct slice bytes, int64_t base, posting_vector *postings)
{
    uint64_t content = (uint64_t)base;
    size_t at = 0;
    for (uint64_t bits; (bits = bits_at(bytes, at));) {
        vector_reserve(postings, postings->count + 64);
        struct posting *out = postings->items + postings->count;
        unsigned width = (unsigned)__builtin_ctzll(bits);
        uint64_t low_bits = bits_at(bytes, at + width + 1);
        /* Most gaps are a few bits long, so one load serves many. */
        for (size_t end = at / 8 * 8 + 64;;) {
            uint64_t highest = (uint64_t)1 << width;
            content += highest | (low_bits & (highest - 1));
            *out++ = (struct posting){(int64_t)(content & INT64_MAX), 0};
            at += 2 * width + 1;
            if (at >= end || !(bits >>= 2 * width + 1))
                break;
            width = (unsigned)__builtin_ctzll(bits);
            if (at + 2 * (size_t)width + 1 > end)
                break;
            low_bits = bits >> (width + 1);
        }
        postings->count = (size_t)(out - postings->items);
    }
    return (at + 7) / 8 == bytes.length;
}

void block_reader_postings(struct block_reader *block, posting_vector *postings)
{
    if (term_is_trigram(slice_of_bytes(&block->term))) {
        if (!read_gaps(block->postings, block->base, postings))
            reader_fail(&block->reader);
        return;
    }
    struct reader reader = reader_of(block->postings);
    uint64_t content = (uint64_t)block->base;
    /* Each takes at least two bytes. */
    vector_reserve(postings, postings->count + reader.left / 2 + 1);
    struct posting *out = postings->items + postings->count;
    while (reader.left) {
        content += get_varint(&reader);
        unsigned flags = flags_from_byte(get_byte(&reader));
        *out++ = (struct posting){(int64_t)(content & INT64_MAX), flags};
    }
    postings->count = (size_t)(out - postings->items);
    if (reader.failed)
        reader_fail(&block->reader);
}
