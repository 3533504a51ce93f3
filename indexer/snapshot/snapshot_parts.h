/* The inside of a struct snapshot. Private to snapshot/. */
#ifndef SEXTANT_SNAPSHOT_SNAPSHOT_PARTS_H
#define SEXTANT_SNAPSHOT_SNAPSHOT_PARTS_H

#include "snapshot/snapshot.h"
#include "store/store.h"

/* An editor's text, packed as the index would hold it. */
struct unsaved_file {
    struct indexed_file file;
    byte_vector text, analysis, entity_table;
    GHashTable *word_flags; /* by word */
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
    struct snapshot *whole; /* the same without `prefixes` and `languages` */
    char **prefixes;        /* of the paths that are chosen; NULL for all */
    uint64_t languages;     /* likewise; 0 for all */
    GHashTable *unsaved;    /* struct unsaved_file, borrowed, by path; or NULL */
};

/* A copy of `snapshot`, for its maker to fill in. It lasts until snapshot_end. */
struct snapshot *snapshot_derive(struct snapshot *snapshot);

/* Begins `own`, which is new, on another thread, and gives the snapshot there that equals
 * `original`. NULL if the index has been replaced meanwhile. */
struct snapshot *snapshot_fork(struct snapshot *own, const struct snapshot *original,
                               const struct store_version *version);

/* NULL unless an editor has other text for the file than the index. */
const struct unsaved_file *snapshot_unsaved(const struct snapshot *snapshot, const char *path);

#endif
