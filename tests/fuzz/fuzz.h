/* What libFuzzer and the seed maker agree on with the targets. */
#ifndef SEXTANT_FUZZ_FUZZ_H
#define SEXTANT_FUZZ_FUZZ_H

#include "facts/language.h"

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The first byte of an input to the decoders says what follows. */
enum decoder {
    DECODER_TEXT,     /* a text record */
    DECODER_ANALYSIS, /* the length of a text, the text, and an analysis record */
    DECODER_BLOCK,    /* a block */
    DECODER_COUNT
};

/* The language of an input, among those with grammars or among the others. */
static inline enum language language_of_size(size_t size, bool has_grammar)
{
    return has_grammar ? LANGUAGE_FIRST_GRAMMAR + size % (language_count - LANGUAGE_FIRST_GRAMMAR)
                       : size % LANGUAGE_FIRST_GRAMMAR;
}

#endif
