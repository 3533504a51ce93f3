/* Divides work among shards. Every machine gets the same result from the same list, with no
 * knowledge of the others or of earlier runs. Private to update/.
 *
 * This is consistent hashing with bounded loads. A path goes to the shard that its hash names,
 * unless that has over an eighth more than the average already. The costliest are placed first, so
 * only cheap ones are turned away. A change moves nothing while no shard is at that bound, and
 * otherwise about as much work as it brings. */
#ifndef SEXTANT_UPDATE_SHARES_H
#define SEXTANT_UPDATE_SHARES_H

#include "store/shards/shard.h"

struct share_item {
    const char *path;
    int64_t cost;
    bool is_ours; /* the result */
};

typedef VECTOR(struct share_item) share_item_vector;

/* A shard may pass the bound by `slack`, a cost that is not worth moving. */
void shares_divide(share_item_vector *items, struct shard_place place, int64_t slack);

/* Whether the hash of `path` names this shard. */
bool shares_is_first_choice(const char *path, struct shard_place place);

#endif
