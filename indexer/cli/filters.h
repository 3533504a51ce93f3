/* The options that narrow a lookup. Each may be repeated, and may hold a list with commas. */
#ifndef SEXTANT_CLI_FILTERS_H
#define SEXTANT_CLI_FILTERS_H

#include "cli/arguments.h"
#include "cli/reader.h"

/* --kind and --access, as the sets of struct lookup_request. */
bool filters_kinds(const struct arguments *arguments, unsigned *kinds, GError **error);
bool filters_access(const struct arguments *arguments, unsigned *access, GError **error);

/* --path. Sets `*paths`, which the caller frees with g_strfreev, only if the option was used. */
bool filters_paths(const struct arguments *arguments, struct query *query, char ***paths,
                   GError **error);

/* Sets the reader up for --import, --covered and, unless the command has orders of its own, --sort.
 */
bool filters_measures(const struct arguments *arguments, bool has_own_orders, struct reader *reader,
                      GError **error);

#endif
