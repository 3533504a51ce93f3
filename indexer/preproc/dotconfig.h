/* A .config file as assumptions. */
#ifndef SEXTANT_PREPROC_DOTCONFIG_H
#define SEXTANT_PREPROC_DOTCONFIG_H

#include "util/error.h"
#include "util/slice.h"

/* Whether an item of a list of assumptions is a file's path, and no macro. */
bool dotconfig_is_named_by(const char *item);

/* Appends the settings of a file's `text` to `items`, as assumptions_new takes them. A file that
 * Kconfig wrote in full also rules out every option that it lacks. Fails with ERROR_INVALID, naming
 * `path` and the line but none of the text. */
bool dotconfig_add_items(const char *path, struct slice text, GStrvBuilder *items, GError **error);

#endif
