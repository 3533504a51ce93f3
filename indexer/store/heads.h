/* The commits that were checked out when the index was last published. */
#ifndef SEXTANT_STORE_HEADS_H
#define SEXTANT_STORE_HEADS_H

#include "store/store.h"

/* The `heads` last published; "" if none. The caller owns the string; NULL is failure. */
char *store_heads(struct store *store, GError **error);

#endif
