/* What git has answered lately, shared by all threads. */
#include "git/git.h"

/* Even an answer about fixed commits changes when a shallow clone is deepened. */
enum { CACHE_BYTES = 32 << 20, ENTRY_OVERHEAD = 200, LIFETIME_MINUTES = 10 };

struct cache_entry {
    GBytes *key, *output;
    int64_t expiry;
    GList link; /* in `by_use` */
};

static struct {
    GMutex lock;
    GHashTable *by_key;
    GQueue by_use; /* the latest first */
    size_t bytes;
} cache;

static GBytes *key_of(const struct git_call *call)
{
    GString *key = g_string_new(call->folder);
    for (const char *const *argument = call->arguments; *argument; argument++)
        g_string_append(g_string_append_c(key, '\0'), *argument);
    return g_string_free_to_bytes(key);
}

static size_t cost_of(GBytes *key, GBytes *output)
{
    return g_bytes_get_size(key) + g_bytes_get_size(output) + ENTRY_OVERHEAD;
}

static void drop(struct cache_entry *entry)
{
    g_hash_table_remove(cache.by_key, entry->key);
    g_queue_unlink(&cache.by_use, &entry->link);
    cache.bytes -= cost_of(entry->key, entry->output);
    g_bytes_unref(entry->key);
    g_bytes_unref(entry->output);
    g_free(entry);
}

static GBytes *recall(GBytes *key)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache.lock);
    if (!cache.by_key)
        cache.by_key = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    struct cache_entry *entry = g_hash_table_lookup(cache.by_key, key);
    if (!entry)
        return NULL;
    if (entry->expiry < g_get_monotonic_time()) {
        drop(entry);
        return NULL;
    }
    g_queue_unlink(&cache.by_use, &entry->link);
    g_queue_push_head_link(&cache.by_use, &entry->link);
    return g_bytes_ref(entry->output);
}

static void remember(GBytes *key, GBytes *output)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache.lock);
    if (cost_of(key, output) > CACHE_BYTES / 2 || g_hash_table_contains(cache.by_key, key))
        return;
    struct cache_entry *entry = g_new(struct cache_entry, 1);
    *entry = (struct cache_entry){g_bytes_ref(key),
                                  g_bytes_ref(output),
                                  g_get_monotonic_time() + LIFETIME_MINUTES * G_TIME_SPAN_MINUTE,
                                  {.data = entry}};
    g_hash_table_insert(cache.by_key, key, entry);
    g_queue_push_head_link(&cache.by_use, &entry->link);
    cache.bytes += cost_of(key, output);
    while (cache.bytes > CACHE_BYTES)
        drop(cache.by_use.tail->data);
}

GBytes *git_run_cached(const struct git_call *call, GError **error)
{
    g_autoptr(GBytes) key = key_of(call);
    GBytes *output = recall(key);
    if (output)
        return output;
    output = git_run(call, error);
    if (output && !(call->is_cut_short && *call->is_cut_short))
        remember(key, output);
    return output;
}
