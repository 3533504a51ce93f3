/* Brings an index of format 1 to the present format. Private to the store. */
#ifndef SEXTANT_STORE_WRITING_UPGRADE_H
#define SEXTANT_STORE_WRITING_UPGRADE_H

#include "store/store.h"

/* Works in place and by transactions, so readers go on and a kill loses nothing. `store` is open
 * for writing; afterwards it may only be closed. */
bool store_upgrade(struct store *store, GError **error);

#endif
