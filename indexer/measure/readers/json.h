/* What the readers of JSON formats share. */
#ifndef SEXTANT_MEASURE_READERS_JSON_H
#define SEXTANT_MEASURE_READERS_JSON_H

#include "measure/readers/input.h"

#include <jansson.h>

/* The next of the documents that follow one another in the input. The caller owns it. NULL at the
 * end, and after a refusal. */
json_t *input_json(struct input *input);

/* A negative count is 0, as for lcov. What is no number at all is 0 too. */
uint64_t json_count(const json_t *value);
uint32_t json_line(const json_t *value);

#endif
