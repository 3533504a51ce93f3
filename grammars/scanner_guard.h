/* Comes before each grammar's scanner.c, and makes two of their common slips harmless. */
#include "tree_sitter/parser.h"

#include <ctype.h>

/* Scanners pass it any code point, and the C library's looks that up in a table of 256. */
#undef isdigit
#define isdigit(c) ((unsigned)(c) - '0' < 10)

/* They check for room, and then write an item of several bytes. The real buffer has 1,024. */
#undef TREE_SITTER_SERIALIZATION_BUFFER_SIZE
#define TREE_SITTER_SERIALIZATION_BUFFER_SIZE 1000
