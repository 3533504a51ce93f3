/* The options that ask for lines around each match. */
#ifndef SEXTANT_CLI_CONTEXT_H
#define SEXTANT_CLI_CONTEXT_H

#include "cli/arguments.h"
#include "cli/listing.h"

#define LINE_LISTING_OPTIONS                                                           \
    (BIT(OPTION_AFTER) | BIT(OPTION_BEFORE) | BIT(OPTION_CONTEXT) | BIT(OPTION_PATH) | \
     BIT(OPTION_IGNORE_CASE) | BIT(OPTION_JSON) | BIT(OPTION_DB))

/* Sets the listing's `as_json`, `before` and `after`. */
bool context_read(const struct arguments *arguments, struct line_listing *listing, GError **error);

#endif
