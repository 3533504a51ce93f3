/* The options that narrow a lookup. Each may be repeated, and may hold a list with commas. */
#ifndef SEXTANT_CLI_REQUEST_FILTERS_H
#define SEXTANT_CLI_REQUEST_FILTERS_H

#include "cli/output/listing.h"
#include "cli/output/session.h"
#include "cli/output/time_limit.h"
#include "cmdline/arguments.h"

/* --kind and --access, as the sets of struct lookup_request. */
bool filters_kinds(const struct arguments *arguments, unsigned *kinds, GError **error);
bool filters_access(const struct arguments *arguments, unsigned *access, GError **error);

/* --path. Sets `*paths`, which the caller frees with g_strfreev, only if the option was used. */
bool filters_paths(const struct arguments *arguments, struct snapshot *snapshot, char ***paths,
                   GError **error);

/* Sets the reader up for --import, --covered and, unless the command has orders of its own, --sort.
 */
bool filters_measures(const struct arguments *arguments, bool has_own_orders,
                      struct session *session, GError **error);

/* Starts the clock for --time-limit. The caller owns the result; NULL is failure. */
struct time_limit *filters_time_limit(const struct arguments *arguments, GError **error);

#define LINE_LISTING_OPTIONS "after before context path ignore-case json db "

/* Sets the listing's `as_json`, `before` and `after`. */
bool context_read(const struct arguments *arguments, struct line_listing *listing, GError **error);

#endif
