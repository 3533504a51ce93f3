/* Variable-length integers, seven bits a byte, lowest first: what stored records are made of. */
#ifndef SEXTANT_UTIL_BYTES_H
#define SEXTANT_UTIL_BYTES_H

#include "util/slice.h"
#include "util/vector.h"

#include <stdint.h>

enum { VARINT_MAX_BYTES = 10 };

/* Needs room for VARINT_MAX_BYTES; returns the end of what it wrote. */
static inline uint8_t *varint_write(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline unsigned varint_size(uint64_t value)
{
    return (unsigned)(63 - __builtin_clzll(value | 1)) / 7 + 1;
}

/* As varint_write, with no branch: for numbers whose sizes vary at random. */
static inline uint8_t *varint_write_unpredictable(uint8_t *out, uint32_t value)
{
    uint64_t wide = value;
    uint64_t spread = (wide & 0x7f) | (wide << 1 & 0x7f00) | (wide << 2 & 0x7f0000) |
                      (wide << 3 & 0x7f000000) | (wide << 4 & 0x7f00000000);
    unsigned size = varint_size(value);
    uint64_t bytes = GUINT64_TO_LE(spread | (uint64_t)0x80808080 >> (8 * (5 - size)));
    memcpy(out, &bytes, sizeof bytes);
    return out + size;
}

static inline void put_varint(byte_vector *out, uint64_t value)
{
    vector_reserve(out, out->count + VARINT_MAX_BYTES);
    out->count = (size_t)(varint_write(out->items + out->count, value) - out->items);
}

static inline void put_bytes(byte_vector *out, const void *data, size_t length)
{
    if (length == 0)
        return;
    vector_reserve(out, out->count + length);
    memcpy(out->items + out->count, data, length);
    out->count += length;
}

/* The length, then the bytes. */
static inline void put_slice(byte_vector *out, struct slice slice)
{
    put_varint(out, slice.length);
    put_bytes(out, slice.data, slice.length);
}

static inline struct slice slice_of_bytes(const byte_vector *bytes)
{
    return (struct slice){(const char *)bytes->items, bytes->count};
}

/* Reads bytes that may be damaged. Past the end it gives zeros, and stays `failed`. */
struct reader {
    const uint8_t *at;
    size_t left;
    bool failed;
};

static inline struct reader reader_of(struct slice bytes)
{
    return (struct reader){(const uint8_t *)bytes.data, bytes.length, false};
}

static inline void reader_fail(struct reader *reader)
{
    reader->left = 0;
    reader->failed = true;
}

static inline uint8_t get_byte(struct reader *reader)
{
    if (G_UNLIKELY(reader->left == 0)) {
        reader_fail(reader);
        return 0;
    }
    reader->left--;
    return *reader->at++;
}

static inline uint64_t get_varint(struct reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = get_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader_fail(reader);
    return 0;
}

/* A varint that must be at most `limit`. */
static inline uint32_t get_bounded(struct reader *reader, uint32_t limit)
{
    uint64_t value = get_varint(reader);
    if (G_LIKELY(value <= limit))
        return (uint32_t)value;
    reader_fail(reader);
    return 0;
}

static inline struct slice get_bytes(struct reader *reader, uint64_t length)
{
    if (length == 0 || G_UNLIKELY(length > reader->left)) {
        if (length)
            reader_fail(reader);
        return (struct slice){"", 0};
    }
    struct slice bytes = {(const char *)reader->at, length};
    reader->at += length;
    reader->left -= length;
    return bytes;
}

static inline struct slice get_slice(struct reader *reader)
{
    return get_bytes(reader, get_varint(reader));
}

#endif
