/* Gathers the pages that lengthen a file, since the kernel takes them far faster in bulk.
 * Private to the store. Each function gives SQLite's code. */
#ifndef SEXTANT_STORE_VFS_APPEND_BUFFER_H
#define SEXTANT_STORE_VFS_APPEND_BUFFER_H

#include "util/vector.h"

#include <sqlite3.h>

/* Zero is empty. The owner releases `bytes`. */
struct append_buffer {
    byte_vector bytes;
    sqlite3_int64 start; /* the size of the file itself, while there are bytes */
};

/* As xWrite. A failure may be that of an earlier write. */
int append_buffer_write(struct append_buffer *buffer, sqlite3_file *file, const void *bytes,
                        int size, sqlite3_int64 offset);

/* Empties it, even if that fails. */
int append_buffer_flush(struct append_buffer *buffer, sqlite3_file *file);

#endif
