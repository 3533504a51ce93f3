/* Which state of which index a reader sees, so that readers on several threads can agree. */
#ifndef SEXTANT_STORE_VERSION_H
#define SEXTANT_STORE_VERSION_H

#include "store/store.h"

/* Has no padding, so memcmp compares two. */
struct store_version {
    uint64_t device, inode;
    int64_t generation;
    int64_t finished, duration_ms; /* of the last run: a new index may get an old one's inode */
};

struct store_version store_version(struct store *store);

/* Moves a reader that has begun to the generation of `version`, and pauses it. False if it has
 * another file open. */
bool store_adopt_version(struct store *store, const struct store_version *version);

#endif
