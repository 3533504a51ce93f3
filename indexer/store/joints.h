/* A filter that spares a search the unpacking of most frames of text.
 *
 * Trigrams cannot tell `tcp_v4_send` from a file that has `tcp_v4_recv` and `udp_v4_send`. What
 * does is the text around each underscore, a joint; each sets a bit, with ASCII case folded. */
#ifndef SEXTANT_STORE_JOINTS_H
#define SEXTANT_STORE_JOINTS_H

#include "base/slice.h"

#include <stdint.h>

/* The size of the filter of a text of `length` bytes. */
static inline size_t joints_size(size_t length)
{
    return length / 128 + 1;
}

/* Fills all of `filter`. */
void joints_write(struct slice text, uint8_t *filter);

/* False only if the text of the filter cannot hold `part`, in any case. */
bool joints_admit(struct slice filter, struct slice part);

#endif
