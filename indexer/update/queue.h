/* Paths that wait for an update, in a file beside the index. Private to update/.
 *
 * Anyone adds a path, and then tries the index's lock. Whoever holds that lock works the queue
 * off, and looks at it once more after letting go. So one of the two always sees the path. It
 * leaves the file only when it is published, so a killed run loses none. */
#ifndef SEXTANT_UPDATE_QUEUE_H
#define SEXTANT_UPDATE_QUEUE_H

#include "util/error.h"

/* `paths` are absolute, and end with NULL. */
bool queue_add(const char *index_path, const char *const *paths, GError **error);

bool queue_is_empty(const char *index_path);

/* For the holder of the index's lock, who starts with `*done` at 0: gives the paths past `*done`,
 * and moves that past them. If there are none, those before count as published, and the file is
 * emptied. The caller frees the result with g_strfreev; NULL is failure. */
char **queue_next(const char *index_path, size_t *done, GError **error);

#endif
