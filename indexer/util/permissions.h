/* Who may read a file, and how a file that holds its text is kept as private.
 *
 * Where modes and ACLs say more than `struct readers` can, a source is taken to have fewer readers
 * than it has, and a file of ours more. */
#ifndef SEXTANT_UTIL_PERMISSIONS_H
#define SEXTANT_UTIL_PERMISSIONS_H

#include "util/error.h"

#include <sys/stat.h>

enum reader_class { READERS_OWNER, READERS_GROUP, READERS_ALL };

struct readers {
    enum reader_class class;
    uid_t owner; /* -1 if the folders on the way have several */
    gid_t group;
};

#define ALL_READERS ((struct readers){.class = READERS_ALL})

/* Those who are among both. */
struct readers readers_common(struct readers a, struct readers b);

/* Whether all of `some` are among `all`. The running user and root count as among any. */
bool readers_include(struct readers all, struct readers some);

/* Who may read the file, or list and enter the folder, whatever is above it. `path` is no link. */
struct readers readers_of_source(const char *path, const struct stat *status);

/* Likewise with the folders above `path`, but for those that also hold `copy`: they hide both
 * alike. `copy` need not exist, and may be NULL. If `path` cannot be reached, only the running user
 * is a reader. */
struct readers readers_of_path(const char *path, const char *copy);

/* Who may read a file that we wrote, whatever is above it. Everyone, if there is none. */
struct readers readers_of_copy(const char *path);

/* Whether some reader of `copy` may not read the absolute `path`; or, if that does not exist, the
 * nearest folder above it. */
bool path_is_private(const char *path, const char *copy);

/* Takes the file at `path`, if there is one, from those who are not among `allowed`. */
bool permissions_narrow(const char *path, struct readers allowed, GError **error);

/* Gives a new and empty `file`, made with mode 0600, the mode and owner of the `old` one, or with
 * NULL those of any new file; less what would let in more than `allowed`. A private file that root
 * makes goes to the owner of `allowed`. */
void permissions_give(int file, const struct stat *old, struct readers allowed);

/* Gives a private file the owner, group, mode and ACL of the one at `model`, as far as it may. */
void permissions_copy(int file, const char *model);

#endif
