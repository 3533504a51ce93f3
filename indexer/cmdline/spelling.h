/* Guesses which of a few known words a mistyped one was meant to be. */
#ifndef SEXTANT_CMDLINE_SPELLING_H
#define SEXTANT_CMDLINE_SPELLING_H

#include <stddef.h>

/* One of `words`, or NULL if none is close. */
const char *spelling_nearest(const char *typed, const char *const *words, size_t count);

#endif
