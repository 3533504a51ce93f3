/* What the next run would find changed, learnt by its own rules but with nothing written. */
#ifndef SEXTANT_UPDATE_PENDING_H
#define SEXTANT_UPDATE_PENDING_H

#include "input/walk.h"
#include "store/store.h"

struct pending;

/* A file that is new, gone or left out by now, or whose stamp is not the one in the index. */
struct pending_file {
    struct tree_file found; /* its `problem` is set if a run would not read it */
    int64_t content;        /* in the index; 0 if it has none */
};
DEFINE_VECTOR(pending_file_vector, struct pending_file)

/* Walks the tree of an index that is open for reading: all of it, or only the file at `path`.
 * The caller owns the result; NULL is failure. */
struct pending *pending_find(struct store *store, const char *path, GError **error);
void pending_free(struct pending *pending); /* accepts NULL */

/* In order of path. These last as long as `pending`. */
const pending_file_vector *pending_files(const struct pending *pending);

/* The one at `path`, or NULL. */
const struct pending_file *pending_file_at(const struct pending *pending, const char *path);

struct pending_text {
    GBytes *text;  /* UTF-8, with a NUL after it; NULL if a run would skip the file */
    GBytes *saved; /* its bytes, if they needed converting; else NULL */
    enum language language;
    struct stamp stamp;
};

/* Reads one of the files as a run would, and fails where that would. The caller clears `read`. */
bool pending_read(const struct pending *pending, const struct pending_file *file,
                  struct pending_text *read, GError **error);
void pending_text_clear(struct pending_text *read);

#endif
