/* The log of one file across its renames.
 *
 * `git log --follow` will not do: it leaves out merges, and has one name for all branches at a
 * time. So each name gets a plain `git log NAME` from where the file left it, and these logs are
 * merged by date, as git merges branches. */
#ifndef SEXTANT_GIT_FOLLOW_H
#define SEXTANT_GIT_FOLLOW_H

#include "git/log.h"

/* The newest `limit` commits of the file that the repository's head has as `name`. Each has one
 * change. At the deadline it keeps what it has. The caller owns the result; NULL is failure. */
struct log *log_follow(const struct repository *repository, const char *name, guint limit,
                       int64_t deadline, GError **error);

#endif
