/* A new file that takes the place of a path in one step, once it is whole and on disk.
 *
 * Until then it has no name, so even a killed program leaves nothing behind. Where it needs one, it
 * is PATH-being-made, which the next replacement of that path removes. Private to the store. */
#ifndef SEXTANT_STORE_VFS_REPLACEMENT_H
#define SEXTANT_STORE_VFS_REPLACEMENT_H

#include "util/permissions.h"

struct replacement {
    char *path;
    int file;
    char *sqlite_name;    /* under which descriptor_vfs opens the file */
    char *temporary_path; /* PATH-being-made */
    bool is_named;        /* it is the file of that name */
};

/* Starts an empty file with the mode of the one at `path`, if there is one, and for no more
 * readers than `allowed`. With `takes_turns` it
 * waits until no other replacement of `path` is under way, and holds off later ones. The caller
 * owns the result. */
struct replacement *replacement_new(const char *path, struct readers allowed, bool takes_turns,
                                    GError **error);

bool replacement_commit(struct replacement *replacement, GError **error);

/* Removes what was written, unless it was committed. Accepts NULL. */
void replacement_free(struct replacement *replacement);

#endif
