#include "store/records/text_record.h"

#include "store/records/frame_filter.h"
#include "util/lines.h"

/* Smaller frames make lookups quicker and the index larger. */
enum { FRAME_BYTES = 12 << 10, LEVEL = 1 };

/* Pages cost nothing until they are touched, while each new buffer has them fault again. */
enum { LEAST_BUFFER = 1 << 20 };

static struct slice frame_from(struct slice text, size_t start)
{
    size_t left = text.length - start;
    bool is_last = left < FRAME_BYTES + FRAME_BYTES / 4;
    size_t end = is_last ? text.length : next_line_from(text, start + FRAME_BYTES);
    return (struct slice){text.data + start, end - start};
}

uint32_t text_record_write(ZSTD_CCtx *zstd, struct slice text, byte_vector *out)
{
    uint32_t total = 0;
    for (size_t start = 0; start < text.length;) {
        struct slice frame = frame_from(text, start);
        char last = frame.data[frame.length - 1];
        uint32_t lines = line_end_count(frame) + (last != '\n' && last != '\r');
        put_varint(out, frame.length);
        put_varint(out, lines);

        size_t bound = ZSTD_compressBound(frame.length);
        vector_reserve(out,
                       out->count + frame_filter_size(frame.length) + VARINT_MAX_BYTES + bound);
        frame_filter_write(frame, out->items + out->count);
        out->count += frame_filter_size(frame.length);
        uint8_t *packed = out->items + out->count + VARINT_MAX_BYTES;
        size_t length = ZSTD_compressCCtx(zstd, packed, bound, frame.data, frame.length, LEVEL);
        if (ZSTD_isError(length))
            g_error("cannot compress: %s", ZSTD_getErrorName(length)); /* out of memory */
        put_varint(out, length);
        memmove(out->items + out->count, packed, length);
        out->count += length;

        start += frame.length;
        total += lines;
    }
    return total;
}

void text_record_open(struct text_record *record, struct slice bytes)
{
    struct reader reader = reader_of(bytes);
    uint32_t size = 0;
    record->frames.count = 0;
    record->lines = 0;
    while (reader.left) {
        uint32_t length = get_bounded(&reader, TEXT_SIZE_MAX - size);
        uint32_t lines = get_bounded(&reader, length);
        struct slice frame_filter = get_bytes(&reader, frame_filter_size(length));
        struct slice packed = get_slice(&reader);
        if (lines == 0 || ZSTD_getFrameContentSize(packed.data, packed.length) != length)
            reader_fail(&reader);
        *vector_push(&record->frames) = (struct text_frame){.packed = packed,
                                                            .frame_filter = frame_filter,
                                                            .start = size,
                                                            .end = size + length,
                                                            .first_line = record->lines + 1};
        size += length;
        record->lines += lines;
    }
    record->is_damaged = reader.failed;
    if (reader.failed)
        record->frames.count = size = record->lines = 0;
    /* Not grown in place, which would copy bytes that are of no use. */
    if (size >= record->text.capacity) {
        vector_release(&record->text);
        vector_reserve(&record->text, MAX((size_t)size + 1, LEAST_BUFFER));
    }
    record->text.count = size;
}

void text_record_release(struct text_record *record)
{
    vector_release(&record->frames);
    vector_release(&record->text);
    g_clear_pointer(&record->zstd, ZSTD_freeDCtx);
}

static const struct text_frame *unpack(struct text_record *record, struct text_frame *frame)
{
    if (frame->is_unpacked)
        return frame;
    if (!record->zstd)
        record->zstd = ZSTD_createDCtx();
    uint8_t *text = record->text.items + frame->start;
    size_t length = frame->end - frame->start;
    if (ZSTD_decompressDCtx(record->zstd, text, length, frame->packed.data, frame->packed.length) !=
        length) {
        memset(text, ' ', length);
        record->is_damaged = true;
    }
    frame->is_unpacked = true;
    return frame;
}

/* The last frame whose start, or first line, is at most `value`. */
static struct text_frame *find_frame(struct text_record *record, uint32_t value, bool by_line)
{
    size_t low = 0;
    size_t high = record->frames.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        const struct text_frame *frame = &record->frames.items[middle];
        if ((by_line ? frame->first_line : frame->start) <= value)
            low = middle;
        else
            high = middle;
    }
    return &record->frames.items[low];
}

const struct text_frame *text_record_frame_at(struct text_record *record, uint32_t offset)
{
    return offset < record->text.count ? unpack(record, find_frame(record, offset, false)) : NULL;
}

const struct text_frame *text_record_frame_of_line(struct text_record *record, uint32_t line)
{
    return line >= 1 && line <= record->lines ? unpack(record, find_frame(record, line, true))
                                              : NULL;
}

bool text_record_has_true_filters(struct text_record *record)
{
    VECTOR_FOREACH (const struct text_frame, frame, &record->frames) {
        g_autofree uint8_t *frame_filter = g_malloc(frame->frame_filter.length);
        frame_filter_write(text_record_range(record, frame->start, frame->end - frame->start),
                           frame_filter);
        if (memcmp(frame_filter, frame->frame_filter.data, frame->frame_filter.length) != 0)
            return false;
    }
    return true;
}

struct slice text_record_range(struct text_record *record, uint32_t offset, uint32_t length)
{
    if ((uint64_t)offset + length > record->text.count) {
        record->is_damaged = true;
        return slice_of("");
    }
    for (uint32_t at = offset; at < offset + length;)
        at = unpack(record, find_frame(record, at, false))->end;
    return (struct slice){(const char *)record->text.items + offset, length};
}
