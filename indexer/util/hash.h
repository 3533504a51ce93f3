/* The hashes that are stored. */
#ifndef SEXTANT_UTIL_HASH_H
#define SEXTANT_UTIL_HASH_H

#include "util/slice.h"

#include <stdint.h>

/* Words are short, and a call into the library would cost more than hashing one. The analyser of
 * clang-tidy would report on the library's own code. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

struct content_hash {
    uint8_t bytes[16];
};

static inline struct content_hash content_hash_of(struct slice text)
{
    XXH128_canonical_t canonical;
    struct content_hash hash;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(text.data, text.length));
    memcpy(hash.bytes, canonical.digest, sizeof hash.bytes);
    return hash;
}

static inline int64_t checksum_of(struct slice bytes)
{
    return (int32_t)XXH3_64bits(bytes.data, bytes.length);
}

static inline uint32_t word_hash(struct slice word)
{
    return (uint32_t)XXH3_64bits(word.data, word.length);
}

#endif
