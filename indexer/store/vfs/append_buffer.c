#include "store/vfs/append_buffer.h"

/* SQLite's own VFS writes no more than its largest page at once. */
enum { BUFFER_BYTES = 512 << 10, WRITE_BYTES_MAX = 64 << 10 };

int append_buffer_flush(struct append_buffer *buffer, sqlite3_file *file)
{
    int code = SQLITE_OK;
    for (size_t at = 0; code == SQLITE_OK && at < buffer->bytes.count;) {
        sqlite3_int64 offset = buffer->start + (sqlite3_int64)at;
        size_t size =
            MIN(buffer->bytes.count - at, (size_t)(WRITE_BYTES_MAX - offset % WRITE_BYTES_MAX));
        code = file->pMethods->xWrite(file, buffer->bytes.items + at, (int)size, offset);
        at += size;
    }
    buffer->bytes.count = 0;
    return code;
}

int append_buffer_write(struct append_buffer *buffer, sqlite3_file *file, const void *bytes,
                        int size, sqlite3_int64 offset)
{
    int code = offset + size > buffer->start + BUFFER_BYTES ||
                       (offset < buffer->start && offset + size > buffer->start)
                   ? append_buffer_flush(buffer, file)
                   : SQLITE_OK;
    if (code == SQLITE_OK && buffer->bytes.count == 0)
        code = file->pMethods->xFileSize(file, &buffer->start);
    if (code != SQLITE_OK)
        return code;
    if (offset < buffer->start || offset + size > buffer->start + BUFFER_BYTES)
        return file->pMethods->xWrite(file, bytes, size, offset);
    /* Pages come a little out of order. A gap reads as zeros, as it would in the file. */
    size_t at = (size_t)(offset - buffer->start);
    vector_reserve(&buffer->bytes, BUFFER_BYTES);
    if (at > buffer->bytes.count)
        memset(buffer->bytes.items + buffer->bytes.count, 0, at - buffer->bytes.count);
    memcpy(buffer->bytes.items + at, bytes, (size_t)size);
    buffer->bytes.count = MAX(buffer->bytes.count, at + (size_t)size);
    return SQLITE_OK;
}
