#include "store/records/term_sort.h"

#include "store/records/block.h"

#include <stdlib.h>

enum { PREFETCH_DISTANCE = 24, SMALL_SORT = 24, DEPTH_MAX = 128 };

/* The term's folded bytes from `depth` on, the first one highest, with zeros past its end. */
static uint64_t key_at(const struct term_entry *entry, size_t depth)
{
    const uint64_t ones = 0x0101010101010101, tops = ones * 0x80;
    uint64_t bytes;
    memcpy(&bytes, entry->text + MIN(depth, entry->length), sizeof bytes);
    size_t kept_bits = 8 * MIN(entry->length - MIN(depth, entry->length), sizeof bytes);
    /* In two steps, since a shift by 64 is undefined. */
    bytes = GUINT64_FROM_BE(bytes) & ~(UINT64_MAX >> kept_bits / 2 >> kept_bits / 2);
    uint64_t low = bytes & ~tops;
    uint64_t capitals = (low + ones * (0x80 - 'A')) & ~(low + ones * (0x7f - 'Z')) & ~bytes & tops;
    return bytes | capitals >> 2;
}

/* Moves each item to its rank. Counting takes more steps than inserting, but has no branches. */
static void sort_few(struct term_item *items, size_t count)
{
    struct term_item copies[SMALL_SORT];
    memcpy(copies, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t other = 0; other < count; other++)
            rank += copies[other].key < copies[i].key + (other < i);
        items[rank] = copies[i];
    }
}

/* A radix sort in place, on the highest byte in which the keys differ. */
static void sort_keys(struct term_item *items, size_t count)
{
    uint64_t any = 0, all = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        any |= items[i].key;
        all &= items[i].key;
    }
    if (count == 0 || any == all)
        return;
    if (count <= SMALL_SORT && any != UINT64_MAX) {
        sort_few(items, count);
        return;
    }
    unsigned shift = (63U - (unsigned)__builtin_clzll(any ^ all)) & ~7U;
    uint32_t next[256];
    uint32_t end[256] = {0};
    for (size_t i = 0; i < count; i++)
        end[(uint8_t)(items[i].key >> shift)]++;
    uint8_t used[257] = {0};
    size_t used_count = 0;
    for (uint32_t byte = (uint8_t)(all >> shift), total = 0; byte <= (uint8_t)(any >> shift);
         byte++) {
        used[used_count] = (uint8_t)byte;
        used_count += end[byte] != 0;
        next[byte] = total;
        end[byte] = total += end[byte];
    }
    /* Each swap puts one item in its place. The one that it brings back waits for the next round,
     * so that no swap waits for the memory of the one before. */
    for (size_t placed = 0; placed < count;) {
        for (const uint8_t *byte = used; byte < used + used_count; byte++) {
            placed += end[*byte] - next[*byte];
            for (uint32_t at = next[*byte], stop = end[*byte]; at < stop; at++) {
                struct term_item item = items[at];
                uint32_t place = next[(uint8_t)(item.key >> shift)]++;
                items[at] = items[place];
                items[place] = item;
            }
        }
    }
    for (uint32_t i = 0, start = 0; i < used_count; start = end[used[i++]])
        if (end[used[i]] - start > 1)
            sort_keys(items + start, end[used[i]] - start);
}

static int compare_items(const void *a, const void *b, void *arena)
{
    return term_compare(
        term_entry_text(term_entry_at(arena, ((const struct term_item *)a)->entry)),
        term_entry_text(term_entry_at(arena, ((const struct term_item *)b)->entry)));
}

/* Sorts terms that agree in their first `depth` bytes. */
static void sort_from(uint32_t *arena, struct term_item *items, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++)
        items[i].key = key_at(term_entry_at(arena, items[i].entry), depth);
    sort_keys(items, count);
    for (size_t start = 0, end = 0, fetched = 0; start < count; start = end) {
        while (end < count && items[end].key == items[start].key)
            end++;
        if (end - start == 1)
            continue;
        for (fetched = MAX(fetched, end); fetched < MIN(end + PREFETCH_DISTANCE, count); fetched++)
            __builtin_prefetch(term_entry_at(arena, items[fetched].entry));
        if ((uint8_t)items[start].key && depth < DEPTH_MAX)
            sort_from(arena, items + start, end - start, depth + TERM_KEY_BYTES);
        else
            qsort_r(items + start, end - start, sizeof *items, compare_items, arena);
    }
}

void term_sort(uint32_t *arena, struct term_item *items, size_t count)
{
    sort_from(arena, items, count, 0);
}
