/* Copies what a shard holds into an index, which is open for writing. Nothing is analysed, and no
 * reader sees any of it until the caller publishes files that name it. */
#ifndef SEXTANT_STORE_SHARDS_COPY_H
#define SEXTANT_STORE_SHARDS_COPY_H

#include "store/shards/shard.h"

struct shard_content {
    struct new_content content; /* with the shard's id */
    int64_t text, segment;      /* the shard's rows */
    int64_t merged_id;          /* in the index, once it is there */
};

DEFINE_VECTOR(shard_content_vector, struct shard_content)

/* Appends the contents of a shard, in order of id. */
bool shard_read_contents(struct store *shard, shard_content_vector *contents, GError **error);

/* The one with this id, or NULL. */
struct shard_content *shard_content_find(const shard_content_vector *contents, int64_t id);

/* Gives each its `merged_id`, and copies those that the index lacks, in one transaction. In
 * a new index, that stays open. */
bool shard_copy_contents(struct store *index, struct store *shard, shard_content_vector *contents,
                         GError **error);

/* Makes `*entity_table`, an id in the shard, that of the same entity table of `content` in the
 * index. */
bool shard_copy_entity_table(struct store *index, struct store *shard, int64_t content,
                             int64_t *entity_table, GError **error);

/* Appends the current revisions to `changes`, in order of name, and the versions that they have.
 * The versions' strings go in `strings`. */
bool shard_read_revisions(struct store *shard, struct revision_changes *changes,
                          GStringChunk *strings, GError **error);

/* The sum of the `purges` of the shards that were last merged into an index. */
int64_t index_merged_purges(struct store *index);
bool index_set_merged_purges(struct store *index, int64_t purges, GError **error);

#endif
