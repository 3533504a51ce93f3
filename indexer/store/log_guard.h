/* Notices that the write-ahead log has lost a published run. Private to the store.
 *
 * SQLite takes a damaged frame for the end of the log, and silently shows the state before it. So
 * the index counts its runs, and while the last one is only in the log, INDEX-published has that
 * count too. */
#ifndef SEXTANT_STORE_LOG_GUARD_H
#define SEXTANT_STORE_LOG_GUARD_H

#include "store/database.h"

/* Counts a run, and commits the open transaction. */
void log_guard_commit(struct store *store);

/* Moves the log into the index, unless a reader keeps it in use: a later run then does that. */
void log_guard_checkpoint(struct store *store);

/* The count in INDEX-published, or 0. Read it before the index, which can then only be ahead. */
int64_t log_guard_read(const struct store *store);

/* Records damage if the index has fewer runs than `published`. */
void log_guard_check(struct store *store, int64_t published);

#endif
