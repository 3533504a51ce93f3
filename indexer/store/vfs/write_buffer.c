#include "store/vfs/write_buffer.h"

#include <errno.h>
#include <stdbool.h>

/* SQLite's own VFS writes no more than its largest page at once. */
enum { BUFFER_BYTES = 1 << 20, WRITE_BYTES_MAX = 64 << 10 };

static sqlite3_int64 end_of(struct file_range range)
{
    return range.offset + range.size;
}

static bool is_empty(const struct pending_writes *pending)
{
    return pending->appended.count == 0 && pending->ranges.count == 0;
}

/* Does nothing after a failure. */
static void write_range(struct pending_writes *pending, const uint8_t *bytes,
                        struct file_range range)
{
    if (pending->code != SQLITE_OK)
        return;
    pending->code = pending->file->pMethods->xWrite(pending->file, bytes, range.size, range.offset);
    pending->cause = errno;
}

static void *write_all(void *data)
{
    struct pending_writes *pending = data;
    const uint8_t *bytes = pending->overwrites.items;
    VECTOR_FOREACH (const struct file_range, range, &pending->ranges) {
        write_range(pending, bytes, *range);
        bytes += range->size;
    }
    for (size_t at = 0; at < pending->appended.count;) {
        sqlite3_int64 offset = pending->end + (sqlite3_int64)at;
        size_t size =
            MIN(pending->appended.count - at, (size_t)(WRITE_BYTES_MAX - offset % WRITE_BYTES_MAX));
        write_range(pending, pending->appended.items + at, (struct file_range){offset, (int)size});
        at += size;
    }
    pending->appended.count = pending->ranges.count = pending->overwrites.count = 0;
    return NULL;
}

/* SQLite looks for the cause of a failure in the errno of its own thread. */
static int take_code(struct pending_writes *pending)
{
    int code = pending->code;
    if (code != SQLITE_OK)
        errno = pending->cause;
    pending->code = SQLITE_OK;
    return code;
}

/* A file of SQLite's is read and written by one thread at a time. */
static int await_writer(struct write_buffer *buffer)
{
    g_clear_pointer(&buffer->writer, g_thread_join);
    return take_code(&buffer->writing);
}

int write_buffer_flush(struct write_buffer *buffer)
{
    buffer->filling.code = await_writer(buffer);
    buffer->filling.cause = errno;
    write_all(&buffer->filling);
    return take_code(&buffer->filling);
}

int write_buffer_flush_range(struct write_buffer *buffer, struct file_range range)
{
    bool is_pending = end_of(range) > buffer->filling.end;
    VECTOR_FOREACH (const struct file_range, each, &buffer->filling.ranges)
        is_pending |= each->offset < end_of(range) && range.offset < end_of(*each);
    return is_pending ? write_buffer_flush(buffer) : await_writer(buffer);
}

static int hand_over(struct write_buffer *buffer)
{
    int code = await_writer(buffer);
    if (code != SQLITE_OK)
        return code;
    struct pending_writes full = buffer->filling;
    buffer->filling = buffer->writing;
    buffer->filling.file = full.file;
    buffer->filling.end = full.end + (sqlite3_int64)full.appended.count;
    buffer->writing = full;
    buffer->writer = g_thread_try_new("append", write_all, &buffer->writing, NULL);
    if (!buffer->writer)
        write_all(&buffer->writing);
    return SQLITE_OK;
}

/* Pages come a little out of order. A gap reads as zeros, as it would in the file. */
static void append_at(byte_vector *appended, size_t at, const void *bytes, size_t size)
{
    vector_reserve(appended, BUFFER_BYTES);
    if (at > appended->count)
        memset(appended->items + appended->count, 0, at - appended->count);
    memcpy(appended->items + at, bytes, size);
    appended->count = MAX(appended->count, at + size);
}

int write_buffer_write(struct write_buffer *buffer, sqlite3_file *file, const void *bytes, int size,
                       sqlite3_int64 offset)
{
    struct pending_writes *filling = &buffer->filling;
    struct file_range range = {offset, size};
    int code = SQLITE_OK;
    if (is_empty(filling) && !buffer->writer) {
        filling->file = file;
        code = file->pMethods->xFileSize(file, &filling->end);
    } else if (end_of(range) > filling->end + BUFFER_BYTES ||
               filling->overwrites.count >= BUFFER_BYTES) {
        code = hand_over(buffer);
    }
    if (code != SQLITE_OK)
        return code;
    if (end_of(range) <= filling->end) {
        *vector_push(&filling->ranges) = range;
        vector_append(&filling->overwrites, (const uint8_t *)bytes, (size_t)size);
    } else if (offset >= filling->end && end_of(range) <= filling->end + BUFFER_BYTES) {
        append_at(&filling->appended, (size_t)(offset - filling->end), bytes, (size_t)size);
    } else if ((code = write_buffer_flush(buffer)) == SQLITE_OK) {
        code = file->pMethods->xWrite(file, bytes, size, offset);
    }
    return code;
}

static void release_pending(struct pending_writes *pending)
{
    vector_release(&pending->appended);
    vector_release(&pending->ranges);
    vector_release(&pending->overwrites);
}

void write_buffer_release(struct write_buffer *buffer)
{
    await_writer(buffer);
    release_pending(&buffer->filling);
    release_pending(&buffer->writing);
}
