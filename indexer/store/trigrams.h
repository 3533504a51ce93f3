/* Which contents hold a run of three bytes. ASCII case is folded, and no trigram holds an LF. */
#ifndef SEXTANT_STORE_TRIGRAMS_H
#define SEXTANT_STORE_TRIGRAMS_H

#include "store/store.h"

typedef VECTOR(int64_t) id_vector;

/* Replaces the contents of `contents` with their ids, rising. Some may be in no file of the
 * generation; and for bytes past ASCII, some may hold only a trigram like it. */
bool store_trigram_contents(struct store *store, const char trigram[3], id_vector *contents,
                            GError **error);

#endif
