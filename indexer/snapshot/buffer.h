/* The text that an editor holds for a file, which may differ from what the index has.
 *
 * Text that differs is analysed afresh, and the compiler's facts are carried over to the lines that
 * have not changed. Like source_buffer.h, this brings in the parser. */
#ifndef SEXTANT_SNAPSHOT_BUFFER_H
#define SEXTANT_SNAPSHOT_BUFFER_H

#include "snapshot/snapshot.h"

struct buffer;

/* Empty at first. `languages` is the set of those that the editor's name for the file's type may
 * mean, or 0. The caller owns the result. */
struct buffer *buffer_new(uint64_t languages);
void buffer_free(struct buffer *buffer); /* accepts NULL */

/* Borrowed until the next edit. */
struct slice buffer_text(const struct buffer *buffer);

/* Puts `text` in place of the bytes from `start` to `end`. */
void buffer_edit(struct buffer *buffer, size_t start, size_t end, struct slice text);

/* Puts in place of all the text that of a file that was saved as `bytes`, in the encoding that the
 * index has for it. False if they are not valid in it. */
bool buffer_replace_by_saved(struct buffer *buffer, struct slice bytes);

/* Another snapshot, with each buffer in place of the file at its path, which the index need not
 * have. `buffers` maps paths to buffers; none may be edited or freed before snapshot_end. */
struct snapshot *snapshot_with_buffers(struct snapshot *snapshot, GHashTable *buffers,
                                       GError **error);

#endif
