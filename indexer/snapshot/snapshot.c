#include "snapshot/snapshot.h"

#include "snapshot/snapshot_parts.h"
#include "store/entity_tables.h"
#include "store/remembered.h"
#include "store/revisions.h"

#include <assert.h>

enum { OPEN_TRIES = 20, OPEN_PAUSE_US = 5000 };

static void free_derived(void *data)
{
    struct snapshot *snapshot = data;
    g_strfreev(snapshot->prefixes);
    g_clear_pointer(&snapshot->overlay, g_hash_table_unref);
    g_free(snapshot);
}

struct snapshot *snapshot_new(const char *index_path)
{
    struct connection *connection = g_new(struct connection, 1);
    *connection = (struct connection){.index_path = g_strdup(index_path),
                                      .leader = connection,
                                      .derived = g_ptr_array_new_with_free_func(free_derived)};
    g_mutex_init(&connection->lock);
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){.connection = connection, .whole = snapshot};
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    struct connection *connection = snapshot->connection;
    snapshot_end(snapshot);
    store_close(connection->store);
    g_ptr_array_unref(connection->derived);
    g_mutex_clear(&connection->lock);
    g_free(connection->index_path);
    g_free(connection->root);
    g_free(connection);
    g_free(snapshot);
}

/* SQLite opens an index and its logs one after the other. While a new index takes the place of the
 * old, it may get some files of each, or find one missing. That is no damage. */
static struct store *open_and_begin(const char *path, bool may_be_unfinished, GError **error)
{
    for (int tries = 1;; tries++) {
        struct store *store = store_open(path, error);
        if (!store)
            return NULL;
        GError *problem = NULL;
        bool ok = store_begin(store, may_be_unfinished, &problem);
        /* The draft first: once it is gone, the index is replaced. */
        bool is_in_doubt = (!ok && problem->code != ERROR_NO_INDEX && store_has_draft(store)) ||
                           store_is_replaced(store);
        if (ok && (!is_in_doubt || tries == OPEN_TRIES))
            return store;
        store_close(store);
        if (!is_in_doubt || tries == OPEN_TRIES) {
            g_propagate_error(error, problem);
            return NULL;
        }
        g_clear_error(&problem);
        g_usleep(OPEN_PAUSE_US);
    }
}

bool snapshot_begin(struct snapshot *snapshot, bool may_be_unfinished, GError **error)
{
    struct connection *connection = snapshot->connection;
    assert(connection->derived->len == 0 && "snapshot_end comes between two requests");
    if (connection->store && store_is_replaced(connection->store))
        g_clear_pointer(&connection->store, store_close);
    if (!connection->store)
        connection->store = open_and_begin(connection->index_path, may_be_unfinished, error);
    else if (!store_begin(connection->store, may_be_unfinished, error))
        g_clear_pointer(&connection->store, store_close);
    g_clear_pointer(&connection->root, g_free);
    if (connection->store) {
        connection->has_entity_tables = store_has_entity_tables(connection->store);
        connection->root = store_root(connection->store, error);
    }
    if (!connection->root)
        g_clear_pointer(&connection->store, store_close);
    return connection->root != NULL;
}

void snapshot_pause(struct snapshot *snapshot)
{
    if (snapshot->connection->store)
        store_pause(snapshot->connection->store);
}

bool snapshot_confirm(struct snapshot *snapshot, GError **error)
{
    return store_confirm(snapshot_store(snapshot), error);
}

struct stamp snapshot_stamp(const struct snapshot *snapshot)
{
    struct stat status;
    return stat(snapshot->connection->index_path, &status) == 0 ? stamp_of(&status)
                                                                : (struct stamp){0};
}

void snapshot_end(struct snapshot *snapshot)
{
    struct connection *connection = snapshot->connection;
    cache_clear(&connection->own_cache);
    cache_clear(&connection->shared_cache);
    g_ptr_array_set_size(connection->derived, 0);
    if (connection->store)
        store_end(connection->store);
}

struct snapshot *snapshot_derive(struct snapshot *snapshot)
{
    struct snapshot *copy = g_memdup2(snapshot, sizeof *snapshot);
    copy->prefixes = g_strdupv(copy->prefixes);
    if (copy->overlay)
        g_hash_table_ref(copy->overlay);
    g_ptr_array_add(copy->connection->derived, copy);
    return copy;
}

struct snapshot *snapshot_fork(struct snapshot *own, const struct snapshot *original,
                               const struct store_version *version)
{
    if (!snapshot_begin(own, false, NULL) ||
        !store_adopt_version(own->connection->store, version, NULL))
        return NULL;
    own->connection->leader = original->connection;
    struct snapshot *whole = snapshot_derive(own);
    whole->whole = whole;
    whole->overlay = original->overlay ? g_hash_table_ref(original->overlay) : NULL;
    whole->checker = original->checker;
    struct snapshot *fork = snapshot_derive(whole);
    fork->prefixes = g_strdupv(original->prefixes);
    fork->languages = original->languages;
    return fork;
}

struct store *snapshot_store(const struct snapshot *snapshot)
{
    assert(snapshot->connection->store && "questions come after snapshot_begin");
    return snapshot->connection->store;
}

const char *snapshot_index_path(const struct snapshot *snapshot)
{
    return snapshot->connection->index_path;
}

const char *snapshot_root(const struct snapshot *snapshot)
{
    return snapshot->connection->root;
}

int64_t snapshot_generation(const struct snapshot *snapshot)
{
    return store_generation(snapshot_store(snapshot));
}

bool snapshot_has_precision(const struct snapshot *snapshot)
{
    return snapshot->connection->has_entity_tables &&
           !store_picked_revision(snapshot_store(snapshot));
}

bool snapshot_settings(struct snapshot *snapshot, struct settings *settings, GError **error)
{
    struct saved_settings saved_settings = {0};
    bool ok = store_saved_settings(snapshot_store(snapshot), &saved_settings, error);
    saved_settings_settle(&saved_settings, settings);
    saved_settings_clear(&saved_settings);
    return ok;
}

void *snapshot_cache(struct snapshot *snapshot, const struct cache_slot *slot)
{
    return cache_get(&snapshot->connection->own_cache, slot);
}

void *snapshot_shared_cache(struct snapshot *snapshot, const struct cache_slot *slot)
{
    struct connection *leader = snapshot->connection->leader;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&leader->lock);
    return cache_get(&leader->shared_cache, slot);
}
