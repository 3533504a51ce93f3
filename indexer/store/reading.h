/* What the store's files share about a reader's transaction. Private to the store. */
#ifndef SEXTANT_STORE_READING_H
#define SEXTANT_STORE_READING_H

#include "store/database.h"

/* Starts a transaction again after store_pause. */
void store_resume(struct store *store);

#endif
