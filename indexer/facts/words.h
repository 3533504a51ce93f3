/* The distinct words of one file, numbered as they are met. */
#ifndef SEXTANT_FACTS_WORDS_H
#define SEXTANT_FACTS_WORDS_H

#include "util/hash.h"
#include "util/vector.h"

struct word {
    const char *text; /* in the file's text, or in the table's own storage */
    uint32_t length;
    uint32_t hash;
    uint16_t flags;   /* of enum word_flag; 0 keeps the word out of the postings */
    uint8_t keyword;  /* the scanner's */
    uint8_t known;    /* of enum known */
    uint8_t spelling; /* the parser's; 0 until it has looked */
};

/* What the file itself has shown a word to be. */
enum known {
    KNOWN_SPECIFIER = 1, /* a macro that is empty, or starts as an attribute or a type does */
    KNOWN_VALUE = 2,     /* a macro that starts as only an expression can */
    KNOWN_VARIABLE = 4,
    KNOWN_TYPE = 8,
    KNOWN_NAMESPACE = 16,
    KNOWN_MEMBER_TERM = 32, /* the table has its member term */
};

/* Zero is an empty table. */
struct word_table {
    VECTOR(struct word) words;
    u32_vector slots; /* a word's number plus one; the count is a power of two */
    GStringChunk *storage;
};

/* Makes `table` a copy of `seed`, whose text must outlive it. */
void word_table_reset(struct word_table *table, const struct word_table *seed);
void word_table_release(struct word_table *table);

/* The slow path of word_table_intern. */
uint32_t word_table_add(struct word_table *table, struct slice text, uint32_t hash);

/* The number of a word. `text` is not copied. */
static inline uint32_t word_table_intern(struct word_table *table, struct slice text)
{
    uint32_t hash = word_hash(text);
    size_t mask = table->slots.count - 1;
    for (size_t slot = hash & mask; table->slots.items[slot]; slot = (slot + 1) & mask) {
        uint32_t number = table->slots.items[slot] - 1;
        const struct word *word = &table->words.items[number];
        if (word->hash == hash && slice_equal((struct slice){word->text, word->length}, text))
            return number;
    }
    return word_table_add(table, text, hash);
}

/* NULL if the table lacks it. */
static inline const struct word *word_table_find(const struct word_table *table, struct slice text)
{
    size_t mask = table->slots.count - 1;
    for (size_t slot = word_hash(text) & mask; table->slots.items[slot]; slot = (slot + 1) & mask) {
        const struct word *word = &table->words.items[table->slots.items[slot] - 1];
        if (slice_equal((struct slice){word->text, word->length}, text))
            return word;
    }
    return NULL;
}

/* As word_table_intern, for text that will not last. */
uint32_t word_table_intern_copy(struct word_table *table, struct slice text);

static inline struct slice word_table_text(const struct word_table *table, uint32_t number)
{
    const struct word *word = &table->words.items[number];
    return (struct slice){word->text, word->length};
}

#endif
