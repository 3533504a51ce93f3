/* Reads many of git's objects through one process. For one thread at a time. */
#ifndef SEXTANT_GIT_OBJECTS_H
#define SEXTANT_GIT_OBJECTS_H

#include "git/git.h"
#include "util/vector.h"

enum { OBJECT_ID_SIZE = 65 }; /* in hexadecimal, with a NUL */

struct git_object {
    char id[OBJECT_ID_SIZE];
    int64_t size;
};

/* Starts git when it is first asked, and again for each other repository. The caller owns it. */
struct object_reader *object_reader_new(void);
void object_reader_free(struct object_reader *reader); /* accepts NULL */

/* Replaces the contents of `bytes` with those of an object, and puts a NUL after them. `top` is the
 * repository's work tree, and `name` an id, perhaps with ^{commit}. `object` may be NULL. Fails
 * with HISTORY_ABSENT if there is no such object. */
bool object_read(struct object_reader *reader, const char *top, const char *name,
                 struct git_object *object, byte_vector *bytes, GError **error);

/* Fills in the size of each of `objects`, without reading them. Fails likewise. */
bool objects_measure(struct object_reader *reader, const char *top,
                     struct git_object *const *objects, size_t count, GError **error);

struct commit_object {
    char id[OBJECT_ID_SIZE], tree[OBJECT_ID_SIZE];
    int64_t time; /* of the committer, in seconds since the epoch */
};

/* The commit that `id` is, or is a tag of. */
bool object_read_commit(struct object_reader *reader, const char *top, const char *id,
                        struct commit_object *commit, GError **error);

enum tree_entry_type { TREE_ENTRY_FILE, TREE_ENTRY_LINK, TREE_ENTRY_FOLDER, TREE_ENTRY_SUBMODULE };

struct tree_entry {
    enum tree_entry_type type;
    const char *name; /* borrowed from the tree */
    char id[OBJECT_ID_SIZE];
};

/* Takes the next entry from `rest`, which starts as the bytes of the tree `tree_id`. */
bool tree_entry_next(struct slice *rest, const char *tree_id, struct tree_entry *entry);

#endif
