/* The hashes that are stored. */
#ifndef SEXTANT_UTIL_HASH_H
#define SEXTANT_UTIL_HASH_H

#include "util/slice.h"

#include <glib.h>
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

static inline struct slice slice_of_hash(const struct content_hash *hash)
{
    return (struct slice){(const char *)hash->bytes, sizeof hash->bytes};
}

/* Stands for a text wherever shards must agree on one, since each has content ids of its own.
 * `hash` is a struct content_hash. The result is above 1. */
static inline int64_t text_id_of(struct slice hash)
{
    return (int64_t)(XXH3_64bits(hash.data, hash.length) >> 1 | 2);
}

static inline uint64_t hash_mix_text(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text) + 1, hash);
}

static inline uint64_t hash_mix_number(uint64_t hash, int64_t number)
{
    int64_t bytes = GINT64_TO_LE(number);
    return XXH3_64bits_withSeed(&bytes, sizeof bytes, hash);
}

static inline int64_t checksum_of(struct slice bytes)
{
    return (int32_t)XXH3_64bits(bytes.data, bytes.length);
}

static inline uint32_t word_hash(struct slice word)
{
    return (uint32_t)XXH3_64bits(word.data, word.length);
}

/* For a GHashTable whose keys are struct content_hash. */
static inline guint content_hash_hash(const void *hash)
{
    return word_hash(slice_of_hash(hash));
}

static inline gboolean content_hash_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct content_hash)) == 0;
}

#endif
