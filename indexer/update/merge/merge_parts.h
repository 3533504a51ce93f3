/* What the steps of a merge share. Private to update/merge/. */
#ifndef SEXTANT_UPDATE_MERGE_MERGE_PARTS_H
#define SEXTANT_UPDATE_MERGE_MERGE_PARTS_H

#include "store/shards/copy.h"
#include "store/writing/units.h"
#include "update/setup.h"

struct shard {
    const char *name; /* as the user gave it */
    struct store *store;
    struct shard_manifest manifest;
    struct setup setup; /* its root and settings; it has no `index_path` */
    char *heads;
    char *readers; /* as store_readers gives them */
    shard_content_vector contents;
    struct revision_changes revisions;
    GStringChunk *strings; /* of its files and revisions */
};

/* A file of the tree, in the shard that has it. */
struct shard_file {
    struct file_state state; /* with the shard's id of its content */
    const struct shard *shard;
    const struct shard_content *content; /* NULL if it is skipped */
};

/* Zero is empty. */
struct shard_set {
    VECTOR(struct shard) shards;     /* in order of number */
    VECTOR(struct shard_file) files; /* in order of path */
    GStringChunk *strings;
};

/* shard_set.c: opens and reads the shards. Fails unless they are all there, once, and undamaged.
 * The caller releases `set` even after a failure. */
bool shard_set_open(struct shard_set *set, const char *const *names, GError **error);
void shard_set_release(struct shard_set *set);

/* The one at `path`, or NULL. */
const struct shard_file *shard_set_file(const struct shard_set *set, const char *path);

/* The text id of a file; 0 if it is skipped or NULL. */
int64_t shard_file_text(const struct shard_file *file);

/* agreement.c: fails unless the shards were made alike, and of one state of the tree. */
bool shards_agree(const struct shard_set *set, GError **error);

struct merge {
    const struct update_request *request;
    struct shard_set set;
    struct setup setup;     /* of the index as it will be */
    struct readers allowed; /* those who may read all that the shards hold */
    struct store *index;
    struct replacement *replacement; /* the file of a new one, until it is whole; else NULL */
    file_state_vector known;
    struct publication publication;
};

/* target.c. The first fills in the root and settings of `setup`, and `allowed`. If `index` is set,
 * it fails where the shards would undo a rule of that index, or have nothing to do with it. */
bool merge_settle_target(struct merge *merge, GError **error);

/* Whether a path is left out by an exclude pattern, or by a problem that withholds it. */
struct excludes;
bool merge_withholds(const struct merge *merge, struct excludes *excludes, const char *path);

/* Once the contents are copied, these two fill in their parts of the publication. */
bool merge_units(struct merge *merge, struct unit_table *unit_table, GError **error);
bool merge_revisions(struct merge *merge, struct excludes *excludes, GError **error);

#endif
