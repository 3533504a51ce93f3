#include "store/block.h"

/* Two fit a page of the database. */
enum { BLOCK_BYTES = 4040, ENTRY_OVERHEAD = 4 };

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

void block_writer_add(struct block_writer *writer, struct slice term,
                      const struct posting *postings, size_t count)
{
    vector_reserve(&writer->postings, (count + 1) * (VARINT_MAX_BYTES + 1));
    uint8_t *end = writer->postings.items;
    int64_t content = 0;
    for (size_t i = 0; i < count; i++) {
        end = varint_write(end, (uint64_t)(postings[i].content - content));
        *end++ = (uint8_t)postings[i].flags;
        content = postings[i].content;
    }
    writer->postings.count = (size_t)(end - writer->postings.items);

    struct slice last = slice_of_bytes(&writer->last_term);
    size_t shared = shared_prefix(term, last);
    size_t size = ENTRY_OVERHEAD + term.length - shared + writer->postings.count;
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
    put_slice(&writer->block, slice_of_bytes(&writer->postings));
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

bool block_reader_next(struct block_reader *block)
{
    if (block->reader.left == 0)
        return false;
    block->term.count = get_bounded(&block->reader, (uint32_t)block->term.count);
    struct slice rest = get_slice(&block->reader);
    put_bytes(&block->term, rest.data, rest.length);
    block->postings = get_slice(&block->reader);
    if (block->term.count == 0)
        reader_fail(&block->reader);
    return !block->reader.failed;
}

void block_reader_postings(struct block_reader *block, posting_vector *postings)
{
    struct reader reader = reader_of(block->postings);
    uint64_t content = 0;
    while (reader.left) {
        content += get_varint(&reader);
        unsigned flags = get_byte(&reader);
        *vector_push(postings) = (struct posting){(int64_t)(content & INT64_MAX), flags};
    }
    if (reader.failed)
        reader_fail(&block->reader);
}
