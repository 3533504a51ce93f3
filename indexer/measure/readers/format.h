/* The formats that can be imported. */
#ifndef SEXTANT_MEASURE_READERS_FORMAT_H
#define SEXTANT_MEASURE_READERS_FORMAT_H

#include "measure/readers/samples.h"
#include "measure/readers/tracefile.h"

struct format {
    const char *name;
    /* One of the two is NULL. */
    void (*read_profile)(struct input *input, struct samples *samples);
    void (*read_coverage)(struct input *input, struct tracefile *tracefile);
};

extern const struct format perf_format;

/* Judges by the start of an input that has not been read yet. NULL if it refuses the input. */
const struct format *format_recognise(struct input *input);

#endif
