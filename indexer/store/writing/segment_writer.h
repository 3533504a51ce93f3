/* Inserts one segment, within the caller's transaction. Private to the store. */
#ifndef SEXTANT_STORE_WRITING_SEGMENT_WRITER_H
#define SEXTANT_STORE_WRITING_SEGMENT_WRITER_H

#include "store/database.h"
#include "store/writing/writer.h"

/* A segment in which more of the postings are of dropped contents is rewritten. */
enum { DEAD_PERCENT_MAX = 20 };

struct segment_writer {
    struct store *store;
    int64_t id;
    int64_t first_block, next_block; /* a segment's blocks have consecutive ids */
    int64_t bytes;
};

/* Stores the records of a content, some time before its segment. */
void segment_add_records(struct store *store, const struct new_content *content, struct slice text,
                         struct slice analysis);

struct segment_writer segment_writer_start(struct store *store);

/* A block_sink, whose data is the struct segment_writer. */
void segment_writer_add(struct slice key, struct slice block, void *writer);

/* Finishes a content, whose records are stored and whose postings are in this segment. */
void segment_writer_add_content(const struct segment_writer *writer,
                                const struct new_content *content);

void segment_writer_finish(const struct segment_writer *writer, int64_t postings);

#endif
