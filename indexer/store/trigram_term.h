/* How a trigram is a term of a segment. Private to the store. */
#ifndef SEXTANT_STORE_TRIGRAM_TERM_H
#define SEXTANT_STORE_TRIGRAM_TERM_H

#include "store/block.h"

enum { TRIGRAM_COUNT = 1 << 21, TRIGRAM_TERM_BYTES = 4 };

/* A byte in seven bits. Folding case frees the capitals, which stand for the bytes past ASCII. */
static inline uint8_t trigram_code(uint8_t byte)
{
    return byte < 0x80 ? fold_byte((char)byte) : 'A' + byte % 26;
}

static inline uint32_t trigram_shift(uint32_t trigram, uint8_t code)
{
    return (trigram << 7 | code) & (TRIGRAM_COUNT - 1);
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
