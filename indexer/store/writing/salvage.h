/* The root and the settings have a checksum of their own, so that a rebuild can trust them when
 * the page that holds them has failed its checksum. */
#ifndef SEXTANT_STORE_WRITING_SALVAGE_H
#define SEXTANT_STORE_WRITING_SALVAGE_H

#include "store/store.h"

/* Writes that checksum. Call it after changing either. */
void store_sum_settings(struct store *store);

#endif
