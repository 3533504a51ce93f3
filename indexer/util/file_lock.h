/* Locks on files that processes find by their path. Such a lock keeps nobody out once its file has
 * lost that path. */
#ifndef SEXTANT_UTIL_FILE_LOCK_H
#define SEXTANT_UTIL_FILE_LOCK_H

#include <stdbool.h>

/* Whether `path` still names the open `file`. */
bool file_is_named(int file, const char *path);

/* Opens or makes `path` to read and write, with any further `flags` of open, and takes its lock.
 * Returns a descriptor, to close when done; or -1 with errno set, to EWOULDBLOCK if it would have
 * to `wait` and may not. */
int file_lock_open(const char *path, int flags, bool wait);

#endif
