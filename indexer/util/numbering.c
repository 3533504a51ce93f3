#include "util/numbering.h"

#include "util/hash.h"

static guint32 *slot_of(const struct numbering *numbering, struct number_pair pair)
{
    size_t mask = numbering->slots.count - 1;
    for (size_t at = XXH3_64bits(&pair, sizeof pair) & mask;; at = (at + 1) & mask) {
        guint32 *slot = &numbering->slots.items[at];
        if (!*slot || memcmp(&numbering->pairs.items[*slot - 1], &pair, sizeof pair) == 0)
            return slot;
    }
}

static void grow(struct numbering *numbering)
{
    size_t count = MAX(64, 2 * numbering->slots.count);
    g_free(numbering->slots.items);
    numbering->slots = (u32_vector){g_new0(guint32, count), count, count};
    for (uint32_t i = 0; i < numbering->pairs.count; i++)
        *slot_of(numbering, numbering->pairs.items[i]) = i + 1;
}

uint32_t numbering_of(struct numbering *numbering, uint64_t first, uint64_t second)
{
    if (2 * numbering->pairs.count >= numbering->slots.count)
        grow(numbering);
    struct number_pair pair = {first, second};
    guint32 *slot = slot_of(numbering, pair);
    if (!*slot) {
        *vector_push(&numbering->pairs) = pair;
        *slot = (uint32_t)numbering->pairs.count;
    }
    return *slot - 1;
}

void numbering_release(struct numbering *numbering)
{
    vector_release(&numbering->pairs);
    vector_release(&numbering->slots);
}
