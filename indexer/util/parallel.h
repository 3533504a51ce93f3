/* Work that is shared among threads. */
#ifndef SEXTANT_UTIL_PARALLEL_H
#define SEXTANT_UTIL_PARALLEL_H

#include <glib.h>

/* Starts `count` threads that each call `work`; fewer, or none, if the system allows no more. The
 * caller owns the array of them, and freeing it waits for their end. */
GPtrArray *threads_start(const char *name, size_t count, GThreadFunc work, void *data);

/* Calls `work` once for each index below `count`, in no set order, and returns when all calls have.
 * They run on at most `threads` threads, of which the caller's is one, and takes index 0.
 * A `threads` of 0 means one for each core.
 */
void parallel_for(size_t count, unsigned threads, void (*work)(size_t index, void *data),
                  void *data);

#endif
