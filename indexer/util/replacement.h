/* A new file that takes the place of a path in one step, once it is whole and on disk.
 *
 * Until then it has no name, so even a killed program leaves nothing behind. Where it needs one, it
 * is PATH-being-made, which the next replacement of that path removes. */
#ifndef SEXTANT_UTIL_REPLACEMENT_H
#define SEXTANT_UTIL_REPLACEMENT_H

#include "util/permissions.h"

struct replacement {
    char *path;
    int file;
    char *temporary_path; /* PATH-being-made */
    bool is_named;        /* it is the file of that name */
    bool is_database;
    GThread *syncer; /* of replacement_start_sync, or NULL */
};

enum replacement_kind {
    REPLACE_FILE,
    REPLACE_DATABASE, /* the old one's logs go too */
    /* Also waits for other replacements of the path, and holds off later ones. It has its
     * temporary name from the start. */
    REPLACE_DATABASE_IN_TURN,
};

/* Starts an empty file with the mode of the one at `path`, if there is one, and for no more
 * readers than `allowed`. The caller owns the result. */
struct replacement *replacement_new(const char *path, struct readers allowed,
                                    enum replacement_kind kind, GError **error);

/* Has the disk start on what is written so far, so that the commit has less to wait for. */
void replacement_start_sync(struct replacement *replacement);

bool replacement_commit(struct replacement *replacement, GError **error);

/* Removes what was written, unless it was committed. Accepts NULL. */
void replacement_free(struct replacement *replacement);

/* Puts a rename on disk. A failure sets errno. */
bool sync_folder_of(const char *path);

#endif
