/* A snapshot is an index with one generation, one segment and no log: a file that can be copied,
 * and read where nothing may be written. */
#ifndef SEXTANT_STORE_WRITING_SNAPSHOT_H
#define SEXTANT_STORE_WRITING_SNAPSHOT_H

#include "store/store.h"

/* Copies the generation that is current now, and leaves `store` paused. The file takes the name
 * `path` only when it is whole and on disk. Fails with ERROR_FOREIGN if that is taken by anything
 * but an earlier snapshot. `replaced_imports` is filled as by imports_copy. */
bool store_snapshot(struct store *store, const char *path, GPtrArray *replaced_imports,
                    GError **error);

#endif
