/* What the writer and the reader of an analysis record agree on. Private to the store;
 * docs/formats.md describes the record. */
#ifndef SEXTANT_STORE_RECORDS_ANALYSIS_FORMAT_H
#define SEXTANT_STORE_RECORDS_ANALYSIS_FORMAT_H

#include "facts/facts.h"

/* An occurrence's facts are these bits. A file has few distinct values, and lists them once. */
enum {
    FACT_ROLE_MASK = 3,
    FACT_KIND_SHIFT = 2,
    FACT_KIND_MASK = 31,
    FACT_ACCESS_SHIFT = 7,
    FACT_ACCESS_MASK = 15,
    FACT_INITIALISED = 1 << 11,
    FACT_BOUND = 1 << 12,         /* a reference to the last binding; else to itself */
    FACT_BINDING_GIVEN = 1 << 13, /* ... unless this is set: then its offset follows */
    FACT_QUALIFIED = 1 << 14,     /* a string follows */
    FACT_LENGTH_GIVEN = 1 << 15,  /* its length in the text follows */
    FACT_HEADS_FUNCTION = 1 << 16,
    FACT_FEEDS_MACRO = 1 << 17,
    FACT_LIMIT = 1 << 18,
};

/* Names are spread over a power of two of buckets by the low bits of their hash, and told apart
 * within one by its top byte. */
static inline uint8_t name_tag(uint32_t hash)
{
    return (uint8_t)(hash >> 24);
}

#endif
