/* Has `sextant-index` update an index, for commands that must go on afterwards. */
#ifndef SEXTANT_CLI_COMPAT_INDEXING_H
#define SEXTANT_CLI_COMPAT_INDEXING_H

#include <stdbool.h>

/* Runs `sextant index ARGUMENTS` (which end with NULL) and waits. It shares our stdin and stderr,
 * where it explains any failure. */
bool indexing_run(const char *const *arguments);

/* Updates one added, changed or deleted path, absolute or relative to the working directory.
 * If another run holds the index, returns at once, and that run does it. */
bool indexing_update_path(const char *index_path, const char *path);

#endif
