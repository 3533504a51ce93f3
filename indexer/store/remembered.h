/* The recipe that an index keeps. */
#ifndef SEXTANT_STORE_REMEMBERED_H
#define SEXTANT_STORE_REMEMBERED_H

#include "base/recipe.h"
#include "store/store.h"

/* Fills the empty `recipe`, which the caller clears even after a failure. */
bool store_recipe(struct store *store, struct recipe *recipe, GError **error);

/* Records them in the writer's transaction, starting one if need be. `root` and the path by
 * which the store was opened are absolute, with no links. */
void store_remember(struct store *store, const char *root, const struct recipe *recipe);

#endif
