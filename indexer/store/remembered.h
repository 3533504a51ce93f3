/* The saved_settings that an index keeps. */
#ifndef SEXTANT_STORE_REMEMBERED_H
#define SEXTANT_STORE_REMEMBERED_H

#include "config/saved_settings.h"
#include "store/store.h"

/* Fills the empty `saved_settings`, which the caller clears even after a failure. */
bool store_saved_settings(struct store *store, struct saved_settings *saved_settings,
                          GError **error);

/* Records them in the writer's transaction, starting one if need be. `root` and the path by
 * which the store was opened are absolute, with no links. */
void store_remember(struct store *store, const char *root,
                    const struct saved_settings *saved_settings);

#endif
