/* The inside of a struct snapshot. Private to snapshot/. */
#ifndef SEXTANT_SNAPSHOT_SNAPSHOT_PARTS_H
#define SEXTANT_SNAPSHOT_SNAPSHOT_PARTS_H

#include "snapshot/snapshot.h"
#include "store/store.h"

/* A text that stands in for the one in the index, packed as the index would hold it: an editor's,
 * or that of a file that has changed. */
struct overlay_file {
    struct indexed_file file;
    byte_vector text, analysis, entity_table;
    GHashTable *word_flags; /* by word; NULL for a file that no list of files holds */
    bool is_gone;           /* no list holds it, and it loads as empty */
};

/* Looks at each file on the disk when it is first used: see fresh.c. */
struct file_checker {
    /* What stands in for a file of the index, or NULL. Any thread may call it, and gets the same
     * for a path. `with_words` asks for `word_flags`. */
    const struct overlay_file *(*check)(struct file_checker *checker, struct snapshot *snapshot,
                                        const struct indexed_file *file, bool with_words);
};

/* What a snapshot shares with those that are derived from it on the same thread. */
struct connection {
    char *index_path;
    struct store *store; /* NULL until snapshot_begin opens it */
    char *root;
    bool has_entity_tables;    /* unless it has, no question pays for the compiler's facts */
    struct connection *leader; /* of the thread that started the sweep; else this one */
    GMutex lock;               /* guards `shared_cache` */
    cache own_cache, shared_cache;
    GPtrArray *derived; /* struct snapshot, until snapshot_end */
};

struct snapshot {
    struct connection *connection;
    struct snapshot *whole;       /* the same without `prefixes` and `languages` */
    char **prefixes;              /* of the paths that are chosen; NULL for all */
    uint64_t languages;           /* likewise; 0 for all */
    GHashTable *overlay;          /* struct overlay_file, borrowed, by path; or NULL */
    struct file_checker *checker; /* borrowed; NULL unless files outside `overlay` may differ */
};

/* A copy of `snapshot`, for its maker to fill in. It lasts until snapshot_end. */
struct snapshot *snapshot_derive(struct snapshot *snapshot);

/* Begins `own`, which is new, on another thread, and gives the snapshot there that equals
 * `original`. NULL if the index has been replaced meanwhile. */
struct snapshot *snapshot_fork(struct snapshot *own, const struct snapshot *original,
                               const struct store_version *version);

/* Likewise with an overlay of its own, which starts as a copy. */
struct snapshot *snapshot_derive_overlay(struct snapshot *snapshot);

/* What `overlay` has for the path, or NULL. */
const struct overlay_file *snapshot_overlaid(const struct snapshot *snapshot, const char *path);

/* The same for a file that the index has, which `checker` is asked about as well. */
const struct overlay_file *snapshot_check(struct snapshot *snapshot,
                                          const struct indexed_file *file);

/* Puts the overlay's files in place of the stored ones in `files`: those whose paths start with
 * `prefix` and, unless `word` is NULL, that use it in one of the ways in `flags`. */
void files_use_overlay(const struct snapshot *snapshot, const char *prefix, const char *word,
                       unsigned flags, file_vector *files);

void overlay_file_release(struct overlay_file *file);

#endif
