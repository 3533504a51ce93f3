/* The commits that changed some lines of a file. */
#ifndef SEXTANT_GIT_LINE_LOG_H
#define SEXTANT_GIT_LINE_LOG_H

#include "git/log.h"

/* The newest `limit`, for the lines from `first` to `last` that `name` has at the repository's
 * head. Git follows them across renames. At the deadline it keeps what it has. NULL is failure. */
struct log *log_of_lines(const struct repository *repository, const char *name, uint32_t first,
                         uint32_t last, guint limit, int64_t deadline, GError **error);

#endif
