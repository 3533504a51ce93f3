/* Slots for what an upper layer computes about an object of a lower one, and wants freed with it.
 * A source, for one, holds its coverage this way without knowing what coverage is. */
#ifndef SEXTANT_UTIL_CACHE_H
#define SEXTANT_UTIL_CACHE_H

#include "util/vector.h"

/* The address of a static one names a slot. A slot starts as `size` zeroed bytes. */
struct cache_slot {
    size_t size;
    void (*clear)(void *value); /* frees what the value owns */
};

struct cached_value {
    const struct cache_slot *slot;
    void *value;
};

/* Zero is empty. */
typedef VECTOR(struct cached_value) cache;

/* The slot's value, which stays where it is until cache_clear. */
static inline void *cache_get(cache *values, const struct cache_slot *slot)
{
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i].slot == slot)
            return values->items[i].value;
    *vector_push(values) = (struct cached_value){slot, g_malloc0(slot->size)};
    return vector_last(values)->value;
}

static inline void cache_clear(cache *values)
{
    VECTOR_FOREACH (struct cached_value, cached, values) {
        cached->slot->clear(cached->value);
        g_free(cached->value);
    }
    vector_release(values);
}

#endif
