#include "store/records/segment_builder.h"

#include "store/records/trigram_builder.h"
#include "util/huge_pages.h"

#include <stdlib.h>

enum {
    FIRST_SLOTS = 1 << 12,
    FIRST_ARENA = 1 << 19,
    CONTENTS_MAX = 1 << 24, /* a posting is a content's ordinal and a byte of flags */
    PREFETCH_DISTANCE = 16,
    SMALL_SORT = 24,
};

/* Entries lie end to end in the arena, and are known by their index there. */
struct term_entry {
    uint32_t postings; /* their count; while packing, where the next one goes */
    uint32_t length;
    char text[];
};

struct term_slot {
    uint32_t hash;
    uint32_t entry; /* 0 if free */
};

struct segment_builder {
    bool uses_huge_pages;
    u32_vector arena;
    struct term_slot *slots;
    size_t slot_count, term_count;
    u32_vector logged_entries;
    byte_vector logged_flags;
    VECTOR(int64_t) contents; /* by ordinal */
    u32_vector log_ends;      /* likewise */
    struct trigram_builder trigrams;
};

struct sort_item {
    uint64_t key; /* eight folded bytes of the term, from the depth being sorted */
    uint32_t entry;
};

static struct term_entry *entry_at(const struct segment_builder *builder, uint32_t index)
{
    return (struct term_entry *)&builder->arena.items[index];
}

static size_t entry_size(size_t length)
{
    return (sizeof(struct term_entry) + length + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static struct slice entry_text(const struct segment_builder *builder, uint32_t index)
{
    const struct term_entry *entry = entry_at(builder, index);
    return (struct slice){entry->text, entry->length};
}

struct segment_builder *segment_builder_new(bool uses_huge_pages)
{
    struct segment_builder *builder = g_new0(struct segment_builder, 1);
    builder->uses_huge_pages = uses_huge_pages;
    return builder;
}

static void clear(struct segment_builder *builder)
{
    vector_release(&builder->arena);
    vector_release(&builder->logged_entries);
    vector_release(&builder->logged_flags);
    vector_release(&builder->contents);
    vector_release(&builder->log_ends);
    trigram_builder_release(&builder->trigrams);
    g_free(builder->slots);
    *builder = (struct segment_builder){0};
}

void segment_builder_free(struct segment_builder *builder)
{
    if (builder)
        clear(builder);
    g_free(builder);
}

static void make_room(struct segment_builder *builder, size_t more_terms)
{
    size_t count = MAX(builder->slot_count, FIRST_SLOTS);
    while ((builder->term_count + more_terms) * 4 > count * 3)
        count *= 2;
    if (count == builder->slot_count)
        return;
    struct term_slot *slots = huge_new0(count, sizeof *slots, builder->uses_huge_pages);
    for (size_t old = 0; old < builder->slot_count; old++) {
        if (!builder->slots[old].entry)
            continue;
        size_t at = builder->slots[old].hash & (count - 1);
        while (slots[at].entry)
            at = (at + 1) & (count - 1);
        slots[at] = builder->slots[old];
    }
    g_free(builder->slots);
    builder->slots = slots;
    builder->slot_count = count;
    if (builder->arena.count == 0) /* no entry has index 0 */
        builder->arena = (u32_vector){
            huge_new0(FIRST_ARENA, sizeof(uint32_t), builder->uses_huge_pages), 1, FIRST_ARENA};
}

static uint32_t intern(struct segment_builder *builder, const struct word *word)
{
    struct slice text = {word->text, word->length};
    size_t mask = builder->slot_count - 1;
    size_t at = word->hash & mask;
    for (; builder->slots[at].entry; at = (at + 1) & mask) {
        struct term_slot slot = builder->slots[at];
        if (slot.hash == word->hash && slice_equal(entry_text(builder, slot.entry), text))
            return slot.entry;
    }
    uint32_t index = (uint32_t)builder->arena.count;
    vector_resize(&builder->arena, index + entry_size(text.length));
    struct term_entry *entry = entry_at(builder, index);
    entry->postings = 0;
    entry->length = word->length;
    memcpy(entry->text, text.data, text.length);
    builder->slots[at] = (struct term_slot){word->hash, index};
    builder->term_count++;
    return index;
}

uint32_t segment_builder_add(struct segment_builder *builder, int64_t content,
                             const struct analysis *analysis)
{
    const struct word_table *words = &analysis->words;
    size_t count = words->words.count;
    size_t logged = builder->logged_entries.count;
    make_room(builder, count);
    size_t mask = builder->slot_count - 1;
    for (size_t i = 0; i < count; i++) {
        const struct word *word = &words->words.items[i];
        /* The table is far larger than the cache: ask for a slot, and later for its entry. */
        if (i + (size_t)2 * PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&builder->slots[word[(size_t)2 * PREFETCH_DISTANCE].hash & mask]);
            __builtin_prefetch(
                entry_at(builder, builder->slots[word[PREFETCH_DISTANCE].hash & mask].entry));
        }
        if (!word->flags)
            continue;
        uint32_t entry = intern(builder, word);
        entry_at(builder, entry)->postings++;
        *vector_push(&builder->logged_entries) = entry;
        *vector_push(&builder->logged_flags) = flags_to_byte(word->flags);
    }
    trigram_builder_add(&builder->trigrams, analysis->text);
    *vector_push(&builder->contents) = content;
    *vector_push(&builder->log_ends) = (uint32_t)builder->logged_entries.count;
    return (uint32_t)(builder->logged_entries.count - logged);
}

bool segment_builder_is_full(const struct segment_builder *builder, size_t budget)
{
    /* The slots are freed before the terms are sorted. */
    size_t table = MAX(builder->slot_count * sizeof(struct term_slot),
                       builder->term_count * sizeof(struct sort_item));
    size_t postings = builder->logged_entries.count * (2 * sizeof(uint32_t) + 1);
    size_t peak = builder->arena.count * sizeof(uint32_t) + table + postings +
                  trigram_builder_bytes(&builder->trigrams);
    return peak >= MIN(budget, (size_t)INT32_MAX) || builder->contents.count >= CONTENTS_MAX;
}

static uint64_t key_at(struct slice term, size_t depth)
{
    uint64_t key = 0;
    for (size_t i = depth; i < depth + sizeof key; i++)
        key = key << 8 | (i < term.length ? fold_byte(term.data[i]) : 0);
    return key;
}

static void insertion_sort(struct sort_item *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct sort_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* A radix sort in place, on the highest byte in which the keys differ. */
static void sort_keys(struct sort_item *items, size_t count)
{
    if (count <= SMALL_SORT) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    if (!differing)
        return;
    unsigned shift = (63U - (unsigned)__builtin_clzll(differing)) & ~7U;
    uint32_t next[256];
    uint32_t end[256] = {0};
    for (size_t i = 0; i < count; i++)
        end[(uint8_t)(items[i].key >> shift)]++;
    for (uint32_t byte = 0, total = 0; byte < 256; byte++) {
        next[byte] = total;
        end[byte] = total += end[byte];
    }
    for (uint32_t byte = 0, start = 0; byte < 256; start = end[byte++]) {
        while (next[byte] < end[byte]) {
            struct sort_item item = items[next[byte]];
            uint32_t place = next[(uint8_t)(item.key >> shift)]++;
            if ((uint8_t)(item.key >> shift) != byte) {
                items[next[byte]] = items[place];
                items[place] = item;
            }
        }
        if (end[byte] - start > 1)
            sort_keys(items + start, end[byte] - start);
    }
}

static int compare_items(const void *a, const void *b, void *builder)
{
    return term_compare(entry_text(builder, ((const struct sort_item *)a)->entry),
                        entry_text(builder, ((const struct sort_item *)b)->entry));
}

/* Sorts terms that agree in their first `depth` bytes. */
static void sort_terms(struct segment_builder *builder, struct sort_item *items, size_t count,
                       size_t depth)
{
    const size_t depth_max = 128;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(entry_at(builder, items[i + PREFETCH_DISTANCE].entry));
        items[i].key = key_at(entry_text(builder, items[i].entry), depth);
    }
    sort_keys(items, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && items[end].key == items[start].key)
            end++;
        if (end - start == 1)
            continue;
        if ((uint8_t)items[start].key && depth < depth_max)
            sort_terms(builder, items + start, end - start, depth + sizeof items->key);
        else
            qsort_r(items + start, end - start, sizeof *items, compare_items, builder);
    }
}

/* The log's postings, term after term in the order of `items`; each entry is left at its end. */
static uint32_t *distribute(struct segment_builder *builder, const struct sort_item *items)
{
    uint32_t total = 0;
    for (size_t i = 0; i < builder->term_count; i++) {
        if (i + PREFETCH_DISTANCE < builder->term_count)
            __builtin_prefetch(entry_at(builder, items[i + PREFETCH_DISTANCE].entry));
        struct term_entry *entry = entry_at(builder, items[i].entry);
        uint32_t count = entry->postings;
        entry->postings = total;
        total += count;
    }
    uint32_t *postings = huge_new0((size_t)total + 1, sizeof *postings, builder->uses_huge_pages);
    const uint32_t *logged = builder->logged_entries.items;
    size_t at = 0;
    for (uint32_t ordinal = 0; ordinal < builder->contents.count; ordinal++) {
        for (; at < builder->log_ends.items[ordinal]; at++) {
            if (at + (size_t)2 * PREFETCH_DISTANCE < total)
                __builtin_prefetch(entry_at(builder, logged[at + (size_t)2 * PREFETCH_DISTANCE]));
            postings[entry_at(builder, logged[at])->postings++] =
                ordinal << 8 | builder->logged_flags.items[at];
        }
    }
    vector_release(&builder->logged_entries);
    vector_release(&builder->logged_flags);
    return postings;
}

static void append_block(struct slice key, struct slice block, void *out)
{
    put_slice(out, key);
    put_slice(out, block);
}

void segment_builder_pack(struct segment_builder *builder, byte_vector *out)
{
    g_clear_pointer(&builder->slots, g_free);
    size_t count = builder->term_count;
    struct sort_item *items = huge_new0(count + 1, sizeof *items, builder->uses_huge_pages);
    for (uint32_t i = 0, index = 1; i < count; i++) {
        items[i].entry = index;
        index += entry_size(entry_at(builder, index)->length);
    }
    sort_terms(builder, items, count, 0);
    uint32_t *packed = distribute(builder, items);

    struct block_writer writer = {.sink = append_block, .data = out};
    posting_vector postings = {0};
    for (uint32_t i = 0, at = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(entry_at(builder, items[i + PREFETCH_DISTANCE].entry));
        postings.count = 0;
        for (uint32_t end = entry_at(builder, items[i].entry)->postings; at < end; at++)
            *vector_push(&postings) = (struct posting){builder->contents.items[packed[at] >> 8],
                                                       flags_from_byte((uint8_t)packed[at])};
        block_writer_add(&writer, entry_text(builder, items[i].entry), postings.items,
                         postings.count);
    }
    trigram_builder_write(&builder->trigrams, builder->contents.items, &writer);
    block_writer_finish(&writer);
    vector_release(&postings);
    g_free(packed);
    g_free(items);
    clear(builder);
}
