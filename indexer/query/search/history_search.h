/* The files that were changed by commits with certain words in their messages. */
#ifndef SEXTANT_QUERY_SEARCH_HISTORY_SEARCH_H
#define SEXTANT_QUERY_SEARCH_HISTORY_SEARCH_H

#include "snapshot/files.h"

/* `phrase` is one word or several in a row: whole words in any case, whatever parts them; * and ?
 * are wildcards within a word. Gives a list of files, as in snapshot/files.h, found also under
 * their earlier names. It stops at `deadline` (g_get_monotonic_time), and then sets
 * `*is_cut_short`, as it does when git refuses one repository of several. With no repository that
 * can be read, it fails with ERROR_INVALID. */
file_vector *query_history_search(struct snapshot *snapshot, const char *phrase, int64_t deadline,
                                  bool *is_cut_short, GError **error);

#endif
