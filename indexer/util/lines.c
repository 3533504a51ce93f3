#include "util/lines.h"

enum { BLOCK = 64 };

/* Fixed-size blocks with a byte-wide sum are what compilers turn into vector code. */
static uint32_t count_byte(struct slice text, char wanted)
{
    uint32_t count = 0;
    size_t at = 0;
    for (; at + BLOCK <= text.length; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block += text.data[at + i] == wanted;
        count += in_block;
    }
    for (; at < text.length; at++)
        count += text.data[at] == wanted;
    return count;
}

uint32_t line_end_count(struct slice text)
{
    if (text.length == 0)
        return 0;
    uint32_t count = count_byte(text, '\n');
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        count += at + 1 == end || at[1] != '\n';
    return count;
}

size_t line_end_from(struct slice text, size_t offset)
{
    /* In strides, lest a file of lone CRs be searched to its end for an LF from each line. */
    const size_t stride = 512;
    for (; offset < text.length; offset += stride) {
        const char *from = text.data + offset;
        size_t length = text.length - offset < stride ? text.length - offset : stride;
        const char *feed = memchr(from, '\n', length);
        const char *carriage = memchr(from, '\r', feed ? (size_t)(feed - from) : length);
        if (carriage || feed)
            return (size_t)((carriage ? carriage : feed) - text.data);
    }
    return text.length;
}

size_t next_line_from(struct slice text, size_t offset)
{
    size_t end = line_end_from(text, offset);
    if (end == text.length)
        return end;
    bool both = text.data[end] == '\r' && end + 1 < text.length && text.data[end + 1] == '\n';
    return end + (both ? 2 : 1);
}
