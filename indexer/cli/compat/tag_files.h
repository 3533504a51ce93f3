/* GTAGS, GRTAGS and GPATH, which editors' plugins look for, and the index that they stand for.
 *
 * Ours are two lines of text that name the index. Those of GNU Global are never changed: beside
 * them, or where there are none, the index is the one that the folder's sextant.conf names, else
 * its .sextant/index.db. */
#ifndef SEXTANT_CLI_COMPAT_TAG_FILES_H
#define SEXTANT_CLI_COMPAT_TAG_FILES_H

#include "util/error.h"

#define TAG_FILES_INDEX ".sextant/index.db"

/* The index that `path` stands for: a GTAGS file, or the folder that would hold one (Global's
 * DBDIR). The caller frees the result. NULL is failure: ERROR_NO_INDEX if there is nothing, and
 * ERROR_FOREIGN if there are only GNU Global's files. */
char *tag_files_index(const char *path, GError **error);

/* Zero is empty. Owns its strings. */
struct tag_place {
    char *index_path;
    char *folder; /* absolute: where GTAGS is; NULL if the index was found without one */
    char *root;   /* $GTAGSROOT without links; NULL for the root that the index remembers */
};

/* Looks as Global does: in $GTAGSROOT (or with it $GTAGSDBPATH), else at and above the working
 * directory, and in the object folder of each. $SEXTANT_DB comes between the two. Fails as above,
 * or with another code for a bad variable; `error` is not NULL. The caller clears `place` even
 * after a failure. */
bool tag_files_locate(struct tag_place *place, GError **error);
void tag_place_clear(struct tag_place *place);

/* Where `gtags -O` keeps the files of `tree` (absolute): its obj, else its place under /usr/obj,
 * which is made. The caller frees the result; NULL if there is neither. */
char *tag_files_make_object_folder(const char *tree);

/* Whether `folder` holds a GTAGS of ours. */
bool tag_files_exist(const char *folder);

/* Whether it holds a file of one of the three names that is not ours. */
bool tag_files_are_foreign(const char *folder);

/* Writes the three anew in `folder` (absolute), unless any there is foreign. Plugins take their
 * time for that of the last update. */
bool tag_files_write(const char *folder, const char *index_path, GError **error);

/* For one such file, whatever it is called: the index that it names, as written (the caller frees
 * it; NULL unless the file is ours), and whether it holds something else. */
char *tag_file_named(const char *path);
bool tag_file_is_foreign(const char *path);

/* Writes one at `path` (absolute), and pads it to `size` bytes. */
bool tag_file_write(const char *path, const char *index_path, off_t size, GError **error);

/* A tag file in `folder` may have come with a checkout. If that is where the user works, this fails
 * unless `index`, which the file names, is inside the folder or is about this tree. */
bool tag_file_check_index(const char *index, const char *folder, GError **error);

#endif
