/* The lock that lets one run at a time write an index. The kernel frees it when its holder ends,
 * however that happens, so it is never stale. */
#ifndef SEXTANT_UPDATE_LOCK_H
#define SEXTANT_UPDATE_LOCK_H

#include "util/error.h"

/* How the text of a lock file starts. */
#define LOCK_HOLDER_PREFIX "process "

/* Returns a descriptor, to close when done; or -1. Unless it may `wait`, fails with ERROR_BUSY
 * and the holder's name. */
int lock_acquire(const char *index_path, bool wait, GError **error);

#endif
