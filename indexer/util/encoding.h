/* From a file's bytes to the UTF-8 that Sextant reads. An encoding is always declared, by a BOM, by
 * the settings or by git; none is guessed.
 *
 * iconv loads a module for each, so the static program must call none of the three that can fail.
 */
#ifndef SEXTANT_UTIL_ENCODING_H
#define SEXTANT_UTIL_ENCODING_H

#include "util/error.h"
#include "util/slice.h"

/* What is declared for a path. */
struct encoding {
    const char *name; /* interned; NULL for none */
    bool is_gits;     /* by working-tree-encoding, so the file's commits hold UTF-8 */
};

/* What iconv calls the encoding that `bytes` are to be read in: that of their BOM, else `declared`,
 * which may be NULL. NULL for UTF-8, which needs no conversion. Static, or `declared`. */
const char *encoding_choose(struct slice bytes, const char *declared);

/* Whether its text has NUL bytes, as that of UTF-16 has. Accepts NULL. */
bool encoding_is_wide(const char *name);

bool encoding_check_name(const char *name, GError **error);

/* The text in UTF-8, with a NUL after it; a BOM stays one. The caller owns it. Fails with
 * ERROR_INVALID, and names the line. */
GBytes *encoding_decode(const char *name, struct slice bytes, GError **error);

/* The other way; NULL if the encoding lacks some character. */
GBytes *encoding_encode(const char *name, struct slice text);

#endif
