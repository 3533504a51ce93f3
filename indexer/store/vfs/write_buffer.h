/* Gathers the writes to a file, since the kernel takes the pages that lengthen it far faster in
 * bulk. A full buffer is written by another thread while SQLite fills the next.
 * Private to the store. Each function gives SQLite's code, which may be that of an earlier write.
 */
#ifndef SEXTANT_STORE_VFS_WRITE_BUFFER_H
#define SEXTANT_STORE_VFS_WRITE_BUFFER_H

#include "util/vector.h"

#include <sqlite3.h>

struct file_range {
    sqlite3_int64 offset;
    int size;
};

struct pending_writes {
    sqlite3_file *file;
    sqlite3_int64 end; /* of the file, before these */
    byte_vector appended;
    VECTOR(struct file_range) ranges; /* that are overwritten, in turn */
    byte_vector overwrites;           /* their bytes */
    int code, cause;                  /* of a failure: SQLite's, and an errno */
};

/* Zero is empty. */
struct write_buffer {
    struct pending_writes filling;
    struct pending_writes writing; /* belongs to `writer` */
    GThread *writer;               /* or NULL */
};

/* As xWrite. */
int write_buffer_write(struct write_buffer *buffer, sqlite3_file *file, const void *bytes, int size,
                       sqlite3_int64 offset);

/* Lets the caller read that range of the file itself. */
int write_buffer_flush_range(struct write_buffer *buffer, struct file_range range);

/* Empties it, even if that fails. */
int write_buffer_flush(struct write_buffer *buffer);

/* Drops what was not flushed. */
void write_buffer_release(struct write_buffer *buffer);

#endif
