/* A filter that spares a search the unpacking of most frames of text.
 *
 * Trigrams cannot tell `tcp_v4_send` from a file that has `tcp_v4_recv` and `udp_v4_send`. What
 * does is the text around each underscore. Each such context sets a bit, with ASCII case folded. */
#ifndef SEXTANT_STORE_RECORDS_FRAME_FILTER_H
#define SEXTANT_STORE_RECORDS_FRAME_FILTER_H

#include "util/slice.h"

#include <stdint.h>

/* The size of the filter of a text of `length` bytes. */
static inline size_t frame_filter_size(size_t length)
{
    return length / 128 + 1;
}

/* Fills all of `filter`. */
void frame_filter_write(struct slice text, uint8_t *filter);

/* False only if the text of the filter cannot hold `part`, in any case. */
bool frame_filter_admit(struct slice filter, struct slice part);

#endif
