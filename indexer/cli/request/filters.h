/* The options that narrow a lookup. Each may be repeated, and may hold a list with commas. */
#ifndef SEXTANT_CLI_REQUEST_FILTERS_H
#define SEXTANT_CLI_REQUEST_FILTERS_H

#include "cli/output/listing.h"
#include "cli/output/session.h"
#include "cli/output/time_limit.h"
#include "cmdline/command.h"

/* --kind and --access, as the sets of struct lookup_request. */
bool filters_kinds(const struct arguments *arguments, unsigned *kinds, GError **error);
bool filters_access(const struct arguments *arguments, unsigned *access, GError **error);

/* --path. Sets `*paths`, which the caller frees with g_strfreev, only if the option was used. */
bool filters_paths(const struct arguments *arguments, struct snapshot *snapshot, char ***paths,
                   GError **error);

/* For an empty answer: says on stderr if --path leaves no file at all. */
bool filters_mention_unknown_paths(const struct arguments *arguments, struct snapshot *snapshot,
                                   GError **error);

/* Fails unless the values of `option` name imports, at most one of each kind. */
bool filters_check_imports(const struct arguments *arguments, enum option_id option,
                           struct snapshot *snapshot, GError **error);

/* Sets the reader up for --import, --covered and, unless the command has orders of its own, --sort.
 */
bool filters_measures(const struct arguments *arguments, bool has_own_orders,
                      struct session *session, GError **error);

/* Starts the clock for --time-limit, else for `fallback` seconds unless that is 0. The caller owns
 * the result; NULL is failure. */
struct time_limit *filters_time_limit(const struct arguments *arguments, guint fallback,
                                      GError **error);

/* Reads what a listing obeys: --limit, --count, the context, and grep's -l and -m. Call it once the
 * order is known. */
bool filters_bounds(const struct command *command, const struct arguments *arguments,
                    struct session *session, GError **error);

#define LINE_LISTING_OPTIONS "limit context files-with-matches max-count path ignore-case json db "

/* The items of --assume, with the settings of each .config file in its place; or NULL without the
 * option. No file is read for a reader on another machine. The caller frees the list. */
bool filters_assumed(const struct arguments *arguments, const struct snapshot *snapshot,
                     char ***assumed, GError **error);

#endif
