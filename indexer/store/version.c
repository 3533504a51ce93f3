#include "store/version.h"

#include "store/reading.h"

struct store_version store_version(struct store *store)
{
    store_resume(store);
    return (struct store_version){.device = store->device,
                                  .inode = store->inode,
                                  .generation = store->generation,
                                  .finished = db_meta(store, "finished"),
                                  .duration_ms = db_meta(store, "duration_ms")};
}

bool store_adopt_version(struct store *store, const struct store_version *version)
{
    store_pause(store);
    store->generation = version->generation;
    return store->device == version->device && store->inode == version->inode;
}
