/* How a trigram is a term of a segment. Private to the store. */
#ifndef SEXTANT_STORE_RECORDS_TRIGRAM_TERM_H
#define SEXTANT_STORE_RECORDS_TRIGRAM_TERM_H

#include "store/records/block.h"

enum { TRIGRAM_CODES = 1 << 7, TRIGRAM_COUNT = 1 << 21, TRIGRAM_TERM_BYTES = 4 };

/* A byte in seven bits. Folding case frees the capitals, which stand for the bytes past ASCII. */
static inline uint8_t trigram_code(uint8_t byte)
{
    return byte < 0x80 ? fold_byte((char)byte) : 'A' + byte % 26;
}

static inline uint32_t trigram_shift(uint32_t trigram, uint8_t code)
{
    return (trigram << 7 | code) & (TRIGRAM_COUNT - 1);
}

/* Most huge files are tables of names in capitals, which hold nearly any trigram once case is
 * folded. So a large content also has the mark, and a key for each trigram, as it is written, that
 * has a lower-case letter in the middle. These are hashed to trigrams that start with an LF. */
enum { CASE_KEYS_FROM_BYTES = 256 << 10, CASE_KEY_COUNT = 1 << 14, CASE_KEYS_MARK = '\n' << 14 };

static inline uint32_t case_key(const uint8_t trigram[3])
{
    uint32_t bytes = (uint32_t)trigram[0] << 16 | (uint32_t)trigram[1] << 8 | trigram[2];
    return CASE_KEYS_MARK | bytes * 0x9e3779b1U >> 18;
}

/* With the top bits set, no folding disturbs their order. */
static inline struct slice trigram_term(uint32_t trigram, uint8_t term[TRIGRAM_TERM_BYTES])
{
    term[0] = TRIGRAM_MARK;
    term[1] = (uint8_t)(0x80 | trigram >> 14);
    term[2] = (uint8_t)(0x80 | trigram >> 7);
    term[3] = (uint8_t)(0x80 | trigram);
    return (struct slice){(const char *)term, TRIGRAM_TERM_BYTES};
}

#endif
