/* Has libclang parse a unit, in spite of flags that it refuses. */
#ifndef SEXTANT_EXTRACT_CLANG_WORKER_PARSE_H
#define SEXTANT_EXTRACT_CLANG_WORKER_PARSE_H

#include <clang-c/Index.h>

/* Every function under `root` is parsed with its body. `flags` ends with NULL, and loses those
 * that libclang refuses. The caller owns the result; NULL is failure. */
CXTranslationUnit parse_unit(CXIndex index, const char *root, const char *source, char **flags);

#endif
