#include "facts/words.h"

enum { FIRST_SLOTS = 2048, STORAGE_CHUNK = 4096 };

static void place(struct word_table *table, uint32_t number)
{
    size_t mask = table->slots.count - 1;
    size_t slot = table->words.items[number].hash & mask;
    while (table->slots.items[slot])
        slot = (slot + 1) & mask;
    table->slots.items[slot] = number + 1;
}

static void rehash(struct word_table *table, size_t slots)
{
    vector_resize(&table->slots, slots);
    memset(table->slots.items, 0, slots * sizeof *table->slots.items);
    for (uint32_t number = 0; number < table->words.count; number++)
        place(table, number);
}

void word_table_reset(struct word_table *table, const struct word_table *seed)
{
    if (table->storage)
        g_string_chunk_clear(table->storage);
    else
        table->storage = g_string_chunk_new(STORAGE_CHUNK);
    vector_resize(&table->words, seed->words.count);
    for (size_t number = 0; number < seed->words.count; number++)
        table->words.items[number] = seed->words.items[number];
    rehash(table, MAX(FIRST_SLOTS, seed->slots.count));
}

void word_table_release(struct word_table *table)
{
    vector_release(&table->words);
    vector_release(&table->slots);
    g_clear_pointer(&table->storage, g_string_chunk_free);
}

uint32_t word_table_add(struct word_table *table, struct slice text, uint32_t hash)
{
    uint32_t number = (uint32_t)table->words.count;
    *vector_push(&table->words) =
        (struct word){.text = text.data, .length = (uint32_t)text.length, .hash = hash};
    if (table->words.count * 2 > table->slots.count)
        rehash(table, table->slots.count * 4);
    else
        place(table, number);
    return number;
}

uint32_t word_table_intern_copy(struct word_table *table, struct slice text)
{
    size_t known = table->words.count;
    uint32_t number = word_table_intern(table, text);
    if (number == known)
        table->words.items[number].text =
            g_string_chunk_insert_len(table->storage, text.data, (gssize)text.length);
    return number;
}
