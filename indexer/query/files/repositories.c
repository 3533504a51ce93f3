#include "query/files/repositories.h"

#include "git/heads.h"
#include "store/store.h"

static GPtrArray *read_repositories(struct snapshot *snapshot, GError **error)
{
    g_autofree char *text = store_heads(snapshot_store(snapshot), error);
    return text ? heads_parse(text, snapshot_root(snapshot)) : NULL;
}

/* The server may be able to read a repository that its readers cannot. */
static bool is_private(struct snapshot *snapshot, const struct repository *repository)
{
    return repository_is_private(repository, store_path(snapshot_store(snapshot)));
}

GPtrArray *query_repositories(struct snapshot *snapshot, GError **error)
{
    GPtrArray *repositories = read_repositories(snapshot, error);
    for (guint i = repositories ? repositories->len : 0; i-- > 0;)
        if (is_private(snapshot, repositories->pdata[i]))
            g_ptr_array_remove_index(repositories, i);
    return repositories;
}

GPtrArray *query_require_repositories(struct snapshot *snapshot, GError **error)
{
    g_autoptr(GPtrArray) repositories = query_repositories(snapshot, error);
    if (!repositories || repositories->len)
        return g_steal_pointer(&repositories);
    g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT,
                "the tree was in no git repository when it was indexed, or in one that is more "
                "private than the index");
    return NULL;
}

/* A page asks for each of its rows. */
struct known_repositories {
    GPtrArray *all;
    GHashTable *is_private; /* by repository, of those that were asked about */
};

static void clear_known(void *data)
{
    struct known_repositories *known = data;
    g_clear_pointer(&known->all, g_ptr_array_unref);
    g_clear_pointer(&known->is_private, g_hash_table_unref);
}

const char *query_repository_folder(struct snapshot *snapshot, const char *path)
{
    static const struct cache_slot slot = {sizeof(struct known_repositories), clear_known};
    struct known_repositories *known = snapshot_cache(snapshot, &slot);
    if (!known->is_private)
        *known = (struct known_repositories){read_repositories(snapshot, NULL),
                                             g_hash_table_new(NULL, NULL)};
    for (guint i = known->all ? known->all->len : 0; i-- > 0;) {
        struct repository *repository = known->all->pdata[i];
        if (!g_str_has_prefix(path, repository->folder))
            continue;
        if (!g_hash_table_contains(known->is_private, repository))
            g_hash_table_insert(known->is_private, repository,
                                GINT_TO_POINTER(is_private(snapshot, repository)));
        return g_hash_table_lookup(known->is_private, repository) ? NULL : repository->folder;
    }
    return NULL;
}

bool query_has_history(struct snapshot *snapshot, const char *path)
{
    return query_repository_folder(snapshot, path) != NULL;
}

struct repository *query_repository_of(struct snapshot *snapshot, const char *path,
                                       int64_t deadline, GError **error)
{
    g_autoptr(GPtrArray) repositories = read_repositories(snapshot, error);
    if (!repositories)
        return NULL;
    snapshot_pause(snapshot);
    for (guint i = repositories->len; i-- > 0;) {
        struct repository *repository = repositories->pdata[i];
        if (!g_str_has_prefix(path, repository->folder))
            continue;
        if (is_private(snapshot, repository)) {
            g_set_error(
                error, HISTORY_ERROR, HISTORY_WITHHELD,
                "the history of /%s is withheld: its repository is private, and the index is not",
                path);
            return NULL;
        }
        return repository_settle_head(repository, deadline, error)
                   ? g_ptr_array_steal_index(repositories, i)
                   : NULL;
    }
    g_set_error(error, HISTORY_ERROR, HISTORY_ABSENT,
                "/%s was in no git repository when it was indexed", path);
    return NULL;
}
