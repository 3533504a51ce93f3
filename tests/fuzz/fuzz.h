/* What libFuzzer and the seed maker agree on with the targets. */
#ifndef SEXTANT_FUZZ_FUZZ_H
#define SEXTANT_FUZZ_FUZZ_H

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

#endif
