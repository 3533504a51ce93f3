/* Changes the revisions of an index, as part of a run's publication.
 *
 * Each version of a file has one row, however many revisions have it. A revision is the set of its
 * rows' ids. */
#ifndef SEXTANT_STORE_WRITING_REVISION_WRITER_H
#define SEXTANT_STORE_WRITING_REVISION_WRITER_H

#include "store/revisions.h"
#include "util/bitmap.h"
#include "util/hash.h"

struct file_version {
    int64_t id;
    const char *path;
    struct content_hash source; /* of all that the rest depends on: the blob, and the settings */
    int64_t content;            /* 0 if the file is skipped */
    int64_t size;
    const char *problem; /* why it is skipped, or NULL */
};

typedef VECTOR(struct file_version) file_version_vector;

struct new_revision {
    struct indexed_revision revision; /* but for its id */
    int64_t depth;                    /* orders the commits of one date */
    char *heads;                      /* as git/heads.h writes them */
    bitmap members;                   /* of file versions */
    bitmap contents;                  /* of those */
};

/* Zero is no change. A revision's `state` stands for all that its files were found from, and its
 * `digest` for what was found; a run uses them to leave it alone. */
struct revision_changes {
    file_version_vector versions; /* new ones; their strings are borrowed */
    VECTOR(struct new_revision) added;
    VECTOR(int64_t) removed;
};

/* Counts the files of a revision that are among `versions`, and adds their contents to it. */
void new_revision_add_contents(struct new_revision *revision, const file_version_vector *versions);

/* The `digest` of a revision with these members and heads. */
int64_t revision_digest(const bitmap *members, const char *heads, int64_t state);

void new_revision_release(struct new_revision *revision);
void revision_changes_release(struct revision_changes *changes);

/* Appends every version that the index holds, in order of path. Their strings go in `strings`. */
bool writer_file_versions(struct store *store, file_version_vector *versions, GStringChunk *strings,
                          GError **error);

/* The rest is for the store itself, within a transaction. */

/* After the files of that generation are written. */
void revisions_publish(struct store *store, const struct revision_changes *changes,
                       int64_t generation);

/* Drops what the store's generation does not need, and adds to `used` the contents that the rest
 * does. Returns whether a later tidy will find more to drop. */
bool revisions_tidy(struct store *store, bitmap *used);

void revisions_check(struct store *store);

#endif
