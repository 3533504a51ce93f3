#include "store/records/word_builder.h"

#include "store/records/posting_writer.h"
#include "store/records/term_sort.h"
#include "util/huge_pages.h"

enum { FIRST_SLOTS = 1 << 12, FIRST_ARENA = 1 << 19, BATCH = 64, PREFETCH_DISTANCE = 24 };

struct term_slot {
    uint32_t hash;
    uint32_t entry; /* 0 if free */
};

/* An entry's `number` counts its postings. */
static struct term_entry *entry_at(const struct word_builder *builder, uint32_t index)
{
    return term_entry_at(builder->arena.items, index);
}

static size_t entry_size(size_t length)
{
    return (sizeof(struct term_entry) + length + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static void make_room(struct word_builder *builder, size_t more_terms)
{
    size_t count = MAX(builder->slot_count, FIRST_SLOTS);
    while ((builder->term_count + more_terms) * 4 > count * 3)
        count *= 2;
    if (count == builder->slot_count)
        return;
    struct term_slot *slots = huge_new0(count, sizeof *slots, builder->uses_huge_pages);
    /* A page that is read first and then written faults twice. */
    explicit_bzero(slots, count * sizeof *slots);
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

/* The first slot from `at` on that is free or has this hash. */
static size_t probe(const struct word_builder *builder, size_t at, uint32_t hash)
{
    size_t mask = builder->slot_count - 1;
    at &= mask;
    while (builder->slots[at].entry && builder->slots[at].hash != hash)
        at = (at + 1) & mask;
    return at;
}

static uint32_t intern(struct word_builder *builder, const struct word *word, size_t at)
{
    struct slice text = {word->text, word->length};
    for (; builder->slots[at].entry; at = probe(builder, at + 1, word->hash))
        if (slice_equal(term_entry_text(entry_at(builder, builder->slots[at].entry)), text))
            return builder->slots[at].entry;
    uint32_t index = (uint32_t)builder->arena.count;
    vector_resize(&builder->arena, index + entry_size(text.length));
    struct term_entry *entry = entry_at(builder, index);
    entry->number = 0;
    entry->length = word->length;
    memcpy(entry->text, text.data, text.length);
    builder->slots[at] = (struct term_slot){word->hash, index};
    builder->term_count++;
    return index;
}

/* The table and the arena are far larger than the cache, so all the slots of a batch are asked for
 * at once, and then all its entries. */
static void add_batch(struct word_builder *builder, const struct word *const *words, size_t count)
{
    size_t slots[BATCH];
    for (size_t i = 0; i < count; i++) {
        slots[i] = probe(builder, words[i]->hash, words[i]->hash);
        const struct term_entry *entry = entry_at(builder, builder->slots[slots[i]].entry);
        __builtin_prefetch(entry);
        __builtin_prefetch((const void *)((uintptr_t)entry + sizeof *entry + words[i]->length - 1));
    }
    size_t logged = builder->logged_entries.count;
    vector_resize(&builder->logged_entries, logged + count);
    vector_resize(&builder->logged_flags, logged + count);
    for (size_t i = 0; i < count; i++) {
        uint32_t entry = intern(builder, words[i], slots[i]);
        entry_at(builder, entry)->number++;
        builder->logged_entries.items[logged + i] = entry;
        builder->logged_flags.items[logged + i] = flags_to_byte(words[i]->flags);
    }
}

uint32_t word_builder_add(struct word_builder *builder, const struct word_table *words)
{
    size_t logged = builder->logged_entries.count;
    make_room(builder, words->words.count);
    for (size_t at = 0; at < words->words.count;) {
        const struct word *batch[BATCH];
        size_t count = 0;
        for (; at < words->words.count && count < BATCH; at++) {
            batch[count] = &words->words.items[at];
            count += words->words.items[at].flags != 0;
        }
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&builder->slots[batch[i]->hash & (builder->slot_count - 1)]);
        add_batch(builder, batch, count);
    }
    *vector_push(&builder->log_ends) = (uint32_t)builder->logged_entries.count;
    return (uint32_t)(builder->logged_entries.count - logged);
}

size_t word_builder_bytes(const struct word_builder *builder)
{
    /* The slots are freed before the terms are sorted. */
    size_t table = MAX(builder->slot_count * sizeof(struct term_slot),
                       builder->term_count * sizeof(struct term_item));
    size_t postings = builder->logged_entries.count * (2 * sizeof(uint32_t) + 1);
    return builder->arena.count * sizeof(uint32_t) + table + postings;
}

/* Each entry's number becomes the place of its first posting, in the order of the arena. */
static struct term_item *list_terms(struct word_builder *builder)
{
    struct term_item *items =
        huge_new0(builder->term_count, sizeof *items, builder->uses_huge_pages);
    for (uint32_t i = 0, index = 1, total = 0; i < builder->term_count; i++) {
        struct term_entry *entry = entry_at(builder, index);
        items[i] = (struct term_item){.entry = index, .number = total};
        total += entry->number;
        entry->number = items[i].number;
        index += entry_size(entry->length);
    }
    return items;
}

/* The log's postings, term after term. Each entry's number is left at the end of its own. */
static uint32_t *distribute(struct word_builder *builder)
{
    size_t total = builder->logged_entries.count;
    uint32_t *postings = huge_new0(total, sizeof *postings, builder->uses_huge_pages);
    const uint32_t *logged = builder->logged_entries.items;
    size_t at = 0;
    for (uint32_t ordinal = 0; ordinal < builder->log_ends.count; ordinal++) {
        for (; at < builder->log_ends.items[ordinal]; at++) {
            if (at + (size_t)2 * PREFETCH_DISTANCE < total) {
                __builtin_prefetch(entry_at(builder, logged[at + (size_t)2 * PREFETCH_DISTANCE]));
                __builtin_prefetch(
                    &postings[entry_at(builder, logged[at + PREFETCH_DISTANCE])->number]);
            }
            postings[entry_at(builder, logged[at])->number++] =
                ordinal << 8 | builder->logged_flags.items[at];
        }
    }
    vector_release(&builder->logged_entries);
    vector_release(&builder->logged_flags);
    return postings;
}

void word_builder_write(struct word_builder *builder, const int64_t *contents,
                        struct block_writer *writer)
{
    g_clear_pointer(&builder->slots, g_free);
    size_t count = builder->term_count;
    vector_reserve(&builder->arena, builder->arena.count + entry_size(TERM_KEY_BYTES));
    g_autofree struct term_item *items = list_terms(builder);
    g_autofree uint32_t *postings = distribute(builder);
    term_sort(builder->arena.items, items, count);

    g_autofree uint8_t *room = g_malloc_n(builder->log_ends.count + 1, POSTING_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        const struct term_item *soon = &items[MIN(i + PREFETCH_DISTANCE, count - 1)];
        __builtin_prefetch(entry_at(builder, soon->entry));
        __builtin_prefetch(&postings[soon->number]);
        const struct term_entry *entry = entry_at(builder, items[i].entry);
        uint8_t *out = room;
        int64_t before = 0;
        for (uint32_t at = items[i].number; at < entry->number; at++) {
            int64_t content = contents[postings[at] >> 8];
            out = word_posting_write(out, content - before, (uint8_t)postings[at]);
            before = content;
        }
        block_writer_add_packed(writer, term_entry_text(entry),
                                (struct slice){(const char *)room, (size_t)(out - room)});
    }
    word_builder_release(builder);
}

void word_builder_release(struct word_builder *builder)
{
    vector_release(&builder->arena);
    vector_release(&builder->logged_entries);
    vector_release(&builder->logged_flags);
    vector_release(&builder->log_ends);
    g_free(builder->slots);
    *builder = (struct word_builder){.uses_huge_pages = builder->uses_huge_pages};
}
