/* Browsers and OpenGrok count text in UTF-16 units. A byte that is not UTF-8 is one unit. */
#ifndef SEXTANT_UTIL_UTF16_H
#define SEXTANT_UTIL_UTF16_H

#include "util/slice.h"

size_t utf16_length(struct slice text);

/* The bytes that the first `units` take, or all. */
size_t utf16_offset(struct slice text, size_t units);

#endif
