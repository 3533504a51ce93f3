/* Passes items from a reader to a writer. One batch is read while the one before it is written. */
#ifndef SEXTANT_UTIL_READ_AHEAD_H
#define SEXTANT_UTIL_READ_AHEAD_H

#include "util/bytes.h"

/* The two run at the same time, `write` on the caller's thread, so they must share nothing that
 * either changes. */
struct read_ahead {
    bool (*read)(byte_vector *batch, void *data);    /* appends an item; false if none is left */
    bool (*write)(struct reader *batch, void *data); /* takes one; false to stop */
    void *data;
};

void read_ahead_run(const struct read_ahead *job);

#endif
