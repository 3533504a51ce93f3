/* The options of `sextant index` that are settings. */
#ifndef SEXTANT_CLI_COMMANDS_INDEX_OPTIONS_H
#define SEXTANT_CLI_COMMANDS_INDEX_OPTIONS_H

#include "cmdline/arguments.h"
#include "config/settings.h"

/* Fills the empty `options`, which the caller clears even after a failure, and marks in `forget`
 * what --forget names. */
bool index_options_read(const struct arguments *arguments, struct settings *options,
                        bool forget[SETTING_COUNT], GError **error);

#endif
