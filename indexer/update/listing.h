/* What a shard knows of the whole tree: each file's size, and the text id of some. Its units read
 * files of other shares, and a merge learns from it whether all shards saw one tree. Private to
 * update/. */
#ifndef SEXTANT_UPDATE_LISTING_H
#define SEXTANT_UPDATE_LISTING_H

#include "input/walk.h"
#include "store/shards/shard.h"

/* Zero is empty. */
struct tree_listing {
    const struct tree *tree;
    const char *root;
    int64_t size_limit;
    listed_file_vector files; /* one for each of the tree's */
    listed_file_vector old;   /* of the run before, by hash of path */
};

/* With the first three fields set, fills in the rest. Texts are known from the run before, and
 * for the files that changed last: an edit that keeps a file's size shows in no other way. */
bool listing_start(struct tree_listing *listing, struct store *shard, GError **error);
void listing_release(struct tree_listing *listing);

/* Reads every file whose text is not known. */
void listing_read_all(struct tree_listing *listing);

/* The file at that place in the tree, as the run before saw it; or NULL. */
const struct listed_file *listing_before(const struct tree_listing *listing, size_t index);

/* The text of the file at that place, in UTF-8, which the caller owns; NULL if it has none. */
GBytes *listing_text(struct tree_listing *listing, size_t index);

/* For struct shard_manifest. It has no stamp, since machines differ in those. */
int64_t listing_digest(const struct tree_listing *listing);

static inline uint64_t listing_path_hash(const char *path)
{
    return hash_mix_text(0, path);
}

/* Orders two struct listed_file by that. */
int listed_file_compare(const void *a, const void *b);

#endif
