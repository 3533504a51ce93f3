/* The keywords of C, C++ and their common extensions. */
#ifndef SEXTANT_EXTRACT_SCAN_KEYWORDS_H
#define SEXTANT_EXTRACT_SCAN_KEYWORDS_H

#include "facts/words.h"

/* Set in a word's `keyword`, beside its token kind, if C may use it as a name. */
enum { KEYWORD_CXX_ONLY = 0x80 };

/* A table to start each file's from. It is static, and safe to share between threads. */
const struct word_table *keyword_table(void);

#endif
