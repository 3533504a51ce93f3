/* The formats that can be imported. */
#ifndef SEXTANT_MEASURE_READERS_FORMAT_H
#define SEXTANT_MEASURE_READERS_FORMAT_H

#include "measure/readers/samples.h"

struct format {
    const char *name;
    void (*read_profile)(struct input *input, struct samples *samples); /* NULL for LCOV */
};

/* Judges by the start of an input that has not been read yet. NULL if it refuses the input. */
const struct format *format_recognise(struct input *input);

#endif
