#include "store/writing/segment_writer.h"

#include "util/hash.h"

void segment_add_records(struct store *store, const struct new_content *content, struct slice text,
                         struct slice analysis)
{
    if (!content->shared_text)
        db_run(store, "INSERT INTO text(id, data) VALUES (?, ?)", INT(content->id), BLOB(text));
    db_run(store, "INSERT INTO analysis VALUES (?, ?)", INT(content->id), BLOB(analysis));
}

struct segment_writer segment_writer_start(struct store *store)
{
    int64_t first_block = db_integer(store, "SELECT max(id) FROM block") + 1;
    return (struct segment_writer){.store = store,
                                   .id = db_integer(store, "SELECT max(id) FROM segment") + 1,
                                   .first_block = first_block,
                                   .next_block = first_block};
}

void segment_writer_add(struct slice key, struct slice block, void *writer)
{
    struct segment_writer *segment = writer;
    db_run(segment->store, "INSERT INTO block VALUES (?, ?, ?)", INT(segment->next_block),
           INT(checksum_of(block)), BLOB(block));
    db_run(segment->store, "INSERT INTO block_key VALUES (?, ?, ?)", INT(segment->id), BLOB(key),
           INT(segment->next_block));
    segment->next_block++;
    segment->bytes += (int64_t)block.length;
}

void segment_writer_add_content(const struct segment_writer *writer,
                                const struct new_content *content)
{
    db_run(writer->store, "INSERT INTO content VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           INT(content->id), BLOB(slice_of_hash(&content->hash)), INT(content->analyser),
           INT(content->shared_text ? content->shared_text : content->id), INT(writer->id),
           INT(content->checksum), INT(content->lines), INT(content->definitions),
           INT(content->occurrences), INT(content->postings), TEXT(content->problem),
           TEXT(language_name(content->language)));
}

void segment_writer_finish(const struct segment_writer *writer, int64_t postings)
{
    db_run(writer->store, "INSERT INTO segment VALUES (?, ?, ?, ?, ?, 0)", INT(writer->id),
           INT(writer->first_block), INT(writer->next_block - 1), INT(writer->bytes),
           INT(postings));
}
