/* Which of 64 texts hold each trigram. Private to the store.
 *
 * Each byte of a text sets that text's bit in the word of its trigram, with no test of whether it
 * is set already: a test would cost more than the store. */
#ifndef SEXTANT_STORE_RECORDS_TRIGRAM_TABLE_H
#define SEXTANT_STORE_RECORDS_TRIGRAM_TABLE_H

#include "store/records/trigram_term.h"

enum { TRIGRAM_TABLE_TEXTS = 64 };

struct trigram_run {
    uint64_t texts; /* a bit for each */
    uint32_t trigram;
    uint32_t number; /* the one given to trigram_table_drain */
};

typedef VECTOR(struct trigram_run) trigram_run_vector;

struct trigram_table;

struct trigram_table *trigram_table_new(bool uses_huge_pages);
void trigram_table_free(struct trigram_table *table); /* accepts NULL */

/* Adds the trigrams of `text` that lie within a line, and its case keys if it is large. */
void trigram_table_add(struct trigram_table *table, unsigned bit, struct slice text);

/* Empties the table. Appends a run for each trigram to the vector of its first code. */
void trigram_table_drain(struct trigram_table *table, uint32_t number,
                         trigram_run_vector runs[TRIGRAM_CODES]);

#endif
