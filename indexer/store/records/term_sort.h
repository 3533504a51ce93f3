/* Sorts terms that lie end to end in an arena. Private to the store. */
#ifndef SEXTANT_STORE_RECORDS_TERM_SORT_H
#define SEXTANT_STORE_RECORDS_TERM_SORT_H

#include "util/slice.h"

/* The arena must go on for this many bytes after its last entry. */
enum { TERM_KEY_BYTES = 8 };

/* Known by its index in the arena. */
struct term_entry {
    uint32_t number; /* its owner's */
    uint32_t length;
    char text[];
};

struct term_item {
    uint64_t key; /* the sort's own */
    uint32_t entry;
    uint32_t number; /* its owner's */
};

static inline struct term_entry *term_entry_at(uint32_t *arena, uint32_t index)
{
    return (struct term_entry *)&arena[index];
}

static inline struct slice term_entry_text(const struct term_entry *entry)
{
    return (struct slice){entry->text, entry->length};
}

/* Puts `items` in the order of term_compare. */
void term_sort(uint32_t *arena, struct term_item *items, size_t count);

#endif
